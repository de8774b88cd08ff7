# Plugins that are wrong on purpose.
graft_add_plugin(faulty DEVICES cpu SOURCES faulty.cc)
graft_add_plugin(losses DEVICES cpu SOURCES losses.cc)
graft_add_plugin(future DEVICES any SOURCES future.c)

# It needs a library that is on no search path.
add_library(absent SHARED future.c)
target_link_libraries(absent PRIVATE Graft::sdk)
set_target_properties(absent PROPERTIES LIBRARY_OUTPUT_DIRECTORY absent)
graft_add_plugin(needy DEVICES any SOURCES future.c LIBRARIES -Wl,--no-as-needed absent)
