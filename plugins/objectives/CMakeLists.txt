foreach(device IN LISTS GRAFT_DEVICES)
  graft_add_plugin(objectives DEVICE ${device} SOURCES plugin.cc)
endforeach()
