cmake_minimum_required(VERSION 3.22)
project(graft_mpi LANGUAGES CXX)
find_package(Graft REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

if(MPI_FOUND)
  graft_add_plugin(mpi DEVICES collective SOURCES plugin.cc LIBRARIES MPI::MPI_CXX)
endif()
