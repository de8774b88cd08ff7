cmake_minimum_required(VERSION 3.22)
project(graft_host LANGUAGES CXX)
find_package(Graft REQUIRED)

add_executable(host main.cc)
target_link_libraries(host PRIVATE Graft::graft)
