cmake_minimum_required(VERSION 3.22)
project(myloss LANGUAGES CXX)
find_package(Graft REQUIRED)

# myloss.cpu.so, and myloss.cuda.so and myloss.hip.so where their compilers are present.
graft_add_plugin(myloss SOURCES plugin.cc)

enable_testing()
add_executable(myloss_test test.cc)
target_link_libraries(myloss_test PRIVATE Graft::sdk)
add_test(NAME values COMMAND myloss_test)
add_test(NAME check-plugin COMMAND Graft::command check-plugin $<TARGET_FILE:graft_myloss_cpu>)
