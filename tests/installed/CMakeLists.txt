# Here the examples are only described, for the linter. build.sh builds them, as a user would.
add_subdirectory(${PROJECT_SOURCE_DIR}/sdk/examples examples EXCLUDE_FROM_ALL)
add_subdirectory(${PROJECT_SOURCE_DIR}/sdk/examples/host host EXCLUDE_FROM_ALL)
add_library(scaffold OBJECT EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/sdk/scaffold/plugin.cc ${PROJECT_SOURCE_DIR}/sdk/scaffold/test.cc)
target_link_libraries(scaffold PRIVATE Graft::sdk)

# What this build chose, for `cmake -C`.
set(settings "")
foreach(name GRAFT_CUDA GRAFT_HIP GRAFT_HIP_PLATFORM CMAKE_CUDA_ARCHITECTURES)
  if(DEFINED ${name})
    string(APPEND settings "set(${name} \"${${name}}\" CACHE STRING \"\")\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT settings.cmake CONTENT "@settings@" @ONLY)

add_test(NAME Installed.Builds COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build.sh ${PROJECT_BINARY_DIR})
set_tests_properties(Installed.Builds PROPERTIES FIXTURES_SETUP installed TIMEOUT 1800)
graft_add_test(installed SOURCES installed_test.cc PROPERTIES FIXTURES_REQUIRED installed)
add_test(NAME Packages.WorkApart COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packages.sh ${PROJECT_BINARY_DIR})
