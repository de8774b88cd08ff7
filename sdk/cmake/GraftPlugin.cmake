# graft_add_plugin(NAME SOURCES file... [DEVICES kind...] [HOST_SOURCES file...]
#                  [INCLUDES folder...] [DEFINITIONS name=value...] [LIBRARIES library...])
#
# Builds NAME.KIND.so, as the target graft_NAME_KIND, for each kind of device: by default, for the
# CPU and for each GPU whose compiler is present. `DEVICES any` builds a plain NAME.so, as the target
# graft_NAME. A file exports one symbol and does not link libgraft.
#
# For a GPU, the vendor's compiler takes SOURCES, whatever their extensions, and the host's takes
# HOST_SOURCES. Call this outside any function, since it enables languages.
set(GRAFT_CMAKE_DIR ${CMAKE_CURRENT_LIST_DIR} CACHE INTERNAL "")
option(GRAFT_CUDA "Build for CUDA, if its compiler is found" ON)
option(GRAFT_HIP "Build for HIP, if its compiler is found" ON)

# Sets GRAFT_DEVICES to the kinds that can be built for, and enables their languages.
macro(graft_find_devices)
  if(NOT DEFINED GRAFT_DEVICES)
    set(GRAFT_DEVICES cpu)
    if(GRAFT_CUDA)
      include(${GRAFT_CMAKE_DIR}/GraftCuda.cmake)
    endif()
    if(GRAFT_HIP)
      include(${GRAFT_CMAKE_DIR}/GraftHip.cmake)
    endif()
    message(STATUS "Graft's devices: ${GRAFT_DEVICES}")
  endif()
endmacro()

macro(graft_add_plugin name)
  cmake_parse_arguments(_graft "" ""
    "SOURCES;DEVICES;HOST_SOURCES;INCLUDES;DEFINITIONS;LIBRARIES" ${ARGN})
  if(NOT _graft_SOURCES OR _graft_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write graft_add_plugin(${name} SOURCES file...)")
  endif()
  if(NOT _graft_DEVICES OR _graft_DEVICES MATCHES "cuda|hip")
    graft_find_devices()
  endif()
  if(NOT _graft_DEVICES)
    set(_graft_DEVICES ${GRAFT_DEVICES})
  endif()
  foreach(_graft_kind IN LISTS _graft_DEVICES)
    _graft_add_module(${name} ${_graft_kind})
  endforeach()
endmacro()

# One file. It reads graft_add_plugin's arguments.
function(_graft_add_module name kind)
  set(file ${name}.${kind})
  if(kind STREQUAL "any")
    set(file ${name})
  endif()
  string(REPLACE "." "_" target graft_${file})

  set(sources ${_graft_SOURCES})
  if(kind MATCHES "^(cuda|hip)$")
    if(NOT kind IN_LIST GRAFT_DEVICES)
      message(FATAL_ERROR "${file}.so needs a compiler for ${kind}, and none was found")
    endif()
    # A source has one language in a directory, so each is included from a file of the vendor's.
    set(sources "")
    foreach(source IN LISTS _graft_SOURCES)
      cmake_path(ABSOLUTE_PATH source NORMALIZE)
      cmake_path(GET source FILENAME leaf)
      list(LENGTH sources number)  # Two folders may have files of one name.
      set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}/${number}_${leaf}.${GRAFT_${kind}_EXTENSION}")
      file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"${source}\"\n")
      list(APPEND sources "${wrapper}")
    endforeach()
  endif()

  add_library(${target} MODULE ${sources} ${_graft_HOST_SOURCES})
  target_include_directories(${target} PRIVATE ${_graft_INCLUDES})
  target_compile_definitions(${target} PRIVATE ${_graft_DEFINITIONS})
  # With no build type, CMake would leave a loss many times slower than it need be.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3> ${GRAFT_${kind}_OPTIONS})
  target_link_libraries(${target} PRIVATE Graft::sdk ${_graft_LIBRARIES} ${GRAFT_${kind}_LIBRARIES})
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${GRAFT_CMAKE_DIR}/exports.map")
  if(NOT GRAFT_SANITIZE)  # Clang leaves a sanitizer's functions for the program to define.
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${file}
    # A search path padded for installing has empty entries, which mean the current directory.
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH_USE_LINK_PATH ON
    CUDA_RUNTIME_LIBRARY Static)
  foreach(language CXX CUDA HIP)
    set_target_properties(${target} PROPERTIES
      ${language}_STANDARD 20 ${language}_VISIBILITY_PRESET hidden)
  endforeach()
endfunction()
