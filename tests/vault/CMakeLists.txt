find_package(hwy REQUIRED CONFIG)

graft_add_plugin(backend DEVICES vault SOURCES arrays.cc plugin.cc
  INCLUDES .. ${PROJECT_SOURCE_DIR}/plugins
  DEFINITIONS GRAFT_BACKEND="cpu" LIBRARIES hwy::hwy)
target_sources(graft_backend_vault PRIVATE
  "$<FILTER:$<TARGET_OBJECTS:graft_backend_cpu>,EXCLUDE,/plugin[.]cc[.]o$>")
add_dependencies(graft_backend_vault graft_backend_cpu)
