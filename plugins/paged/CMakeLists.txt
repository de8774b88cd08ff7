cmake_minimum_required(VERSION 3.22)
project(graft_paged LANGUAGES CXX)
find_package(Graft REQUIRED)
find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_plugin(paged DEVICES any SOURCES ${sources} INCLUDES .. LIBRARIES fmt::fmt)
