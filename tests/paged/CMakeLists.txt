file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(paged SOURCES ${sources} LIBRARIES graft_training_support)
