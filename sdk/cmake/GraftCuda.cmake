# Enables CUDA, and adds it to GRAFT_DEVICES, if nvcc 12 or later is found.
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Machine code for Ampere and Hopper. The driver compiles the PTX for any other card from Turing on.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90-real CACHE STRING "CUDA architectures")
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(STATUS "nvcc ${CMAKE_CUDA_COMPILER_VERSION} lacks C++20: leaving out the CUDA plugins")
  return()
endif()

# CMake before 3.25.2 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(GRAFT_cuda_EXTENSION cu)
list(APPEND GRAFT_DEVICES cuda)
