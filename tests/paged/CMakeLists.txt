file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(paged SOURCES ${sources} LIBRARIES graft_training_support)
set_source_files_properties(binary_test.cc damage_test.cc PROPERTIES
  COMPILE_DEFINITIONS GRAFT_VERSION_ONE_FILE="${CMAKE_CURRENT_SOURCE_DIR}/version_1.graft")
