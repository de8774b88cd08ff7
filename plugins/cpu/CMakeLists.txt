cmake_minimum_required(VERSION 3.22)
project(graft_cpu LANGUAGES CXX)
find_package(Graft REQUIRED)
find_package(hwy REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cc ../tree/*.cc ../tree/binning/*.cc ../tree/explain/*.cc
  ../tree/ranks/*.cc ../paged/spill_file.cc)
graft_add_plugin(backend DEVICES cpu SOURCES ${sources} INCLUDES . ..
  DEFINITIONS GRAFT_BACKEND="cpu" LIBRARIES hwy::hwy)
