file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
graft_add_test(streaming SOURCES ${sources} LIBRARIES graft_training_support)
