graft_add_test(objectives SOURCES objectives_test.cc)
foreach(device IN LISTS GRAFT_DEVICES)
  add_dependencies(objectives_tests graft_objectives_${device} graft_backend_${device})
endforeach()
