file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(ranks SOURCES ${sources} LIBRARIES graft_training_support Graft::sdk)
