find_package(GTest REQUIRED)
include(GoogleTest)

# graft_add_test(NAME SOURCES file... [LIBRARIES library...]) builds bin/NAME_tests.
function(graft_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE graft_test_support ${arg_LIBRARIES})
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

# Light optimisation keeps the build quick. The code under test is optimised in full.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(oracle)
add_subdirectory(plugins/metrics)
add_subdirectory(plugins/objectives)
add_subdirectory(plugins/predictors)
add_subdirectory(plugins/text)
add_subdirectory(sdk)
add_subdirectory(tools)
add_subdirectory(training)
