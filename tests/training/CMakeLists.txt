find_package(hwy REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(training SOURCES ${sources} LIBRARIES graft_oracle hwy::hwy)
foreach(device IN LISTS GRAFT_DEVICES)
  add_dependencies(training_tests
    graft_backend_${device} graft_metrics_${device} graft_objectives_${device})
endforeach()
