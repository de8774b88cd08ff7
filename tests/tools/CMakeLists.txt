file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(tools SOURCES ${sources})
set_source_files_properties(reference_test.cc PROPERTIES
  COMPILE_DEFINITIONS GRAFT_PARAMETERS_PAGE="${PROJECT_SOURCE_DIR}/docs/parameters.md")
