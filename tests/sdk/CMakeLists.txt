graft_add_test(sdk SOURCES maths_test.cc reduce_test.cc row_loss_test.cc sum_test.cc
  LIBRARIES Graft::sdk)

# Out of the plugins folder, so that only these tests find the probes.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/probes)
target_compile_definitions(sdk_tests PRIVATE GRAFT_PROBES="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
foreach(device IN LISTS GRAFT_DEVICES)
  graft_add_plugin(probes DEVICE ${device} SOURCES probes.cc)
  add_dependencies(sdk_tests graft_probes_${device} graft_backend_${device})
endforeach()
target_compile_options(graft_probes_cpu PRIVATE -O3) # so that the loops under test vectorise
