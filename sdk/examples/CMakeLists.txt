cmake_minimum_required(VERSION 3.22)
project(graft_examples LANGUAGES C CXX)
find_package(Graft REQUIRED)

# One source each, for every device.
graft_add_plugin(focal SOURCES focal.cc)
graft_add_plugin(listnet SOURCES listnet.cc)
graft_add_plugin(within SOURCES within.cc)

# For the CPU alone. The objective still serves a GPU, more slowly.
graft_add_plugin(pseudo_huber DEVICES cpu SOURCES pseudo_huber.c LIBRARIES m)
graft_add_plugin(stumps DEVICES cpu SOURCES stumps.cc)
graft_add_plugin(walker DEVICES cpu SOURCES walker.cc)

# A reader needs no device.
graft_add_plugin(dat DEVICES any SOURCES dat.cc)
