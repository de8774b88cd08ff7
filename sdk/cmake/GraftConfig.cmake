# find_package(Graft) gives:
#
#   Graft::graft      libgraft, for a host program
#   Graft::sdk        the headers and flags for writing a component
#   Graft::command    the `graft` command
#   graft_add_plugin  see GraftPlugin.cmake
include(${CMAKE_CURRENT_LIST_DIR}/GraftTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/GraftPlugin.cmake)
