cmake_minimum_required(VERSION 3.22)
project(graft_arrays LANGUAGES CXX)
find_package(Graft REQUIRED)

graft_add_plugin(arrays SOURCES plugin.cc)
