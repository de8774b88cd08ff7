graft_add_test(sdk SOURCES maths_test.cc reduce_test.cc row_loss_test.cc sum_test.cc
  LIBRARIES Graft::sdk)

graft_add_plugin(probes SOURCES probes.cc)
target_compile_options(graft_probes_cpu PRIVATE -O3) # so that the loops under test vectorise
