file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(ranks SOURCES ${sources} LIBRARIES graft_training_support Graft::sdk)
set_source_files_properties(mpi_test.cc PROPERTIES
  COMPILE_DEFINITIONS GRAFT_TWO_MACHINES="${CMAKE_CURRENT_SOURCE_DIR}/two_machines.sh")
