# Adds hip to GRAFT_DEVICES, if HIP and rocPRIM are found.
set(GRAFT_HIP_PLATFORM amd CACHE STRING "amd; or nvidia, to run the HIP plugins on NVIDIA's cards")

if(GRAFT_HIP_PLATFORM STREQUAL "nvidia")
  if(NOT cuda IN_LIST GRAFT_DEVICES)
    message(FATAL_ERROR "GRAFT_HIP_PLATFORM=nvidia needs CUDA, and nvcc 12 or later on the PATH")
  endif()
  find_path(GRAFT_HIP_INCLUDE_DIR hip/hip_runtime.h PATHS /opt/rocm/include REQUIRED)
  set(GRAFT_hip_EXTENSION cu)
  set(GRAFT_hip_OPTIONS -D__HIP_PLATFORM_NVIDIA__ --pre-include=${GRAFT_CMAKE_DIR}/hip_on_cuda13.h
    -Xcompiler=-idirafter${GRAFT_HIP_INCLUDE_DIR},-Wno-deprecated-declarations)
  list(TRANSFORM GRAFT_hip_OPTIONS REPLACE ".+" "$<$<COMPILE_LANGUAGE:CUDA>:\\0>")
  list(APPEND GRAFT_DEVICES hip)
  return()
elseif(NOT GRAFT_HIP_PLATFORM STREQUAL "amd")
  message(FATAL_ERROR "GRAFT_HIP_PLATFORM is ${GRAFT_HIP_PLATFORM}: it must be amd or nvidia")
endif()

find_path(GRAFT_ROCPRIM_INCLUDE_DIR rocprim/rocprim.hpp
  HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES include)
if(NOT GRAFT_ROCPRIM_INCLUDE_DIR)
  return()
endif()

if(NOT DEFINED CMAKE_HIP_ARCHITECTURES)
  set(CMAKE_HIP_ARCHITECTURES gfx90a gfx1030)  # waves of 64 and of 32
  set(_graft_newer_cards gfx942 gfx1100 gfx1201)
endif()

# Debian 12 spreads HIP 5.2 over /usr, and lacks the package that CMake looks for.
set(_graft_bitcode /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode)
if(GRAFT_ROCPRIM_INCLUDE_DIR STREQUAL "/usr/include" AND EXISTS ${_graft_bitcode}
   AND EXISTS /usr/bin/clang++-15 AND EXISTS /usr/include/hip/hip_runtime.h)
  set(CMAKE_HIP_COMPILER /usr/bin/clang++-15)
  set(CMAKE_HIP_COMPILER_ROCM_ROOT ${CMAKE_BINARY_DIR}/rocm)
  file(CONFIGURE OUTPUT ${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib/cmake/hip-lang/hip-lang-config.cmake
    CONTENT "")
  set(CMAKE_HIP_FLAGS_INIT
    "--rocm-path=/usr --hip-version=5.2.21153 --rocm-device-lib-path=${_graft_bitcode}")
  set(GRAFT_hip_LIBRARIES amdhip64 -Wno-unused-command-line-argument)
  set(_graft_newer_cards "")
else()
  # CMake looks for hipconfig on the PATH, where ROCm does not put itself.
  cmake_path(GET GRAFT_ROCPRIM_INCLUDE_DIR PARENT_PATH _graft_rocm)
  set(ENV{PATH} "$ENV{PATH}:${_graft_rocm}/bin")
  include(CheckLanguage)
  check_language(HIP)
  if(NOT CMAKE_HIP_COMPILER)
    message(STATUS "rocPRIM is here, but no HIP compiler works: set HIPCXX to ROCm's clang++")
    return()
  endif()
endif()
enable_language(HIP)

# Whether the compiler and its device libraries know a card.
function(_graft_check_card card)
  include(CheckSourceCompiles)
  set(CMAKE_HIP_ARCHITECTURES ${card})
  check_source_compiles(HIP "#include <hip/hip_runtime.h>\n__global__ void f() {}\nint main() {}"
    GRAFT_HIP_HAS_${card})
endfunction()
foreach(_graft_card IN LISTS _graft_newer_cards)
  _graft_check_card(${_graft_card})
  if(GRAFT_HIP_HAS_${_graft_card})
    list(APPEND CMAKE_HIP_ARCHITECTURES ${_graft_card})
  endif()
endforeach()

list(JOIN CMAKE_HIP_ARCHITECTURES "," GRAFT_HIP_CARDS)
set(GRAFT_hip_EXTENSION hip)
if(NOT GRAFT_ROCPRIM_INCLUDE_DIR STREQUAL "/usr/include")
  # Ahead of any other HIP that the system has.
  set(GRAFT_hip_OPTIONS "$<$<COMPILE_LANGUAGE:HIP>:-isystem${GRAFT_ROCPRIM_INCLUDE_DIR}>")
endif()
list(APPEND GRAFT_DEVICES hip)
