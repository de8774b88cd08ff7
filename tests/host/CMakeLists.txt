file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(host SOURCES ${sources} LIBRARIES graft_training_support)
