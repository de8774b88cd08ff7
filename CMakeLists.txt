cmake_minimum_required(VERSION 3.22)
project(Graft VERSION 1.0.0 LANGUAGES C CXX)

option(GRAFT_TESTS "Build the tests" OFF)
option(GRAFT_WERROR "Treat compiler warnings as errors" OFF)
option(GRAFT_PYTHON "Build the Python package, for a Python_EXECUTABLE that has nanobind" OFF)
set(GRAFT_SANITIZE "" CACHE STRING "Clang's sanitizers for the host's code, as in address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;$<$<BOOL:${GRAFT_WERROR}>:-Werror>>")

if(GRAFT_SANITIZE)
  # It is slow to compile. So the code is optimised lightly, and the command and the tests not at all.
  add_compile_options(-fsanitize=${GRAFT_SANITIZE} -fno-sanitize-recover=all -Og -g1
    -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/tests/sanitizer_ignores.txt
    -Wno-deprecated-declarations)  # GCC's standard library uses what it deprecates.
  add_link_options(-fsanitize=${GRAFT_SANITIZE})
  add_compile_definitions(GRAFT_SANITIZED)
  if(GRAFT_SANITIZE STREQUAL thread)
    add_compile_definitions(GRAFT_NO_POOL)
  endif()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME core)

find_program(GRAFT_CCACHE ccache)
if(GRAFT_CCACHE)
  foreach(language C CXX CUDA HIP)
    set(CMAKE_${language}_COMPILER_LAUNCHER ${GRAFT_CCACHE})
  endforeach()
endif()

include(sdk/cmake/GraftPlugin.cmake)
graft_find_devices()

# The built-in plugins and the examples find Graft as anyone's would. Here it is already defined.
set(Graft_DIR ${PROJECT_BINARY_DIR}/in_tree)
file(CONFIGURE OUTPUT ${Graft_DIR}/GraftConfig.cmake CONTENT "")

find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS headers)
find_package(fmt REQUIRED)

add_subdirectory(core)
add_subdirectory(sdk)
add_subdirectory(plugins)
add_subdirectory(tools)
add_subdirectory(packaging)
if(GRAFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
