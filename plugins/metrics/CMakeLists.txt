foreach(device IN LISTS GRAFT_DEVICES)
  graft_add_plugin(metrics DEVICE ${device} SOURCES plugin.cc)
endforeach()
