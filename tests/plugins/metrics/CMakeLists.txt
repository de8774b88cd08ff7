graft_add_test(metrics SOURCES auc_test.cc means_test.cc)
foreach(device IN LISTS GRAFT_DEVICES)
  add_dependencies(metrics_tests graft_metrics_${device} graft_backend_${device})
endforeach()
