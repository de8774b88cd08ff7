cmake_minimum_required(VERSION 3.22)
project(graft_objectives LANGUAGES CXX)
find_package(Graft REQUIRED)

graft_add_plugin(objectives SOURCES plugin.cc)
