cmake_minimum_required(VERSION 3.22)
project(graft_text LANGUAGES CXX)
find_package(Graft REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS headers)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_plugin(text DEVICES any SOURCES ${sources} ../paged/spill_file.cc INCLUDES ..
  LIBRARIES Boost::headers fmt::fmt ZLIB::ZLIB)
