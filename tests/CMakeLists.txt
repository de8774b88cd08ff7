find_package(GTest REQUIRED)
include(GoogleTest)

# graft_add_test(NAME SOURCES file... [LIBRARIES library...] [PROPERTIES name value...]) builds
# bin/NAME_tests.
function(graft_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;PROPERTIES")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE graft_test_support ${arg_LIBRARIES})
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES ${arg_PROPERTIES})
endfunction()

# Light optimisation keeps the build quick. The code under test is optimised in full.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)

# The tests' plugins stay in their own folders, where only those tests find them.
unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY)

add_subdirectory(support)
add_subdirectory(arrays)
add_subdirectory(capi)
add_subdirectory(core)
add_subdirectory(faults)
add_subdirectory(fuzz)
add_subdirectory(host)
add_subdirectory(oracle)
add_subdirectory(paged)
add_subdirectory(plugins/gpu)
add_subdirectory(plugins/metrics)
add_subdirectory(plugins/objectives)
add_subdirectory(plugins/predictors)
add_subdirectory(plugins/text)
add_subdirectory(ranks)
add_subdirectory(sdk)
add_subdirectory(streaming)
add_subdirectory(tools)
add_subdirectory(training)
add_subdirectory(vault)
if(hip IN_LIST GRAFT_DEVICES AND GRAFT_HIP_PLATFORM STREQUAL "amd")
  add_subdirectory(plugins/hip)
endif()
if(NOT GRAFT_SANITIZE)  # A stranger's program cannot load a library that is built so.
  add_subdirectory(installed)
endif()
if(GRAFT_PYTHON)
  add_subdirectory(docs)
  add_subdirectory(python)
endif()
