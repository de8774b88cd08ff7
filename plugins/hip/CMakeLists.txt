cmake_minimum_required(VERSION 3.22)
project(graft_hip LANGUAGES CXX)
find_package(Graft REQUIRED)

include(../gpu/sources.cmake)
graft_add_plugin(backend DEVICES hip SOURCES ${kernels} HOST_SOURCES ${host_sources}
  INCLUDES . .. ../gpu DEFINITIONS GRAFT_BACKEND="hip" GRAFT_HIP_CARDS="${GRAFT_HIP_CARDS}")
