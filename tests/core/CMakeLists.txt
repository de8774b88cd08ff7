add_subdirectory(model)

graft_add_test(core SOURCES dataset_test.cc parameters_test.cc registry_test.cc)
add_dependencies(core_tests graft_backend_cpu graft_metrics_cpu graft_objectives_cpu graft_text)

# Out of the plugins folder, so that only these tests find it.
add_library(future_plugin MODULE future_plugin.c)
target_link_libraries(future_plugin PRIVATE graft_headers)
set_target_properties(future_plugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(core_tests future_plugin)
