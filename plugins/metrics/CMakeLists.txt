cmake_minimum_required(VERSION 3.22)
project(graft_metrics LANGUAGES CXX)
find_package(Graft REQUIRED)

graft_add_plugin(metrics SOURCES plugin.cc INCLUDES ..) # It shares rules with ../objectives.
