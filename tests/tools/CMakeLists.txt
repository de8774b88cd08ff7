file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(tools SOURCES ${sources})
