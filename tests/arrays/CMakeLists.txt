file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(arrays SOURCES ${sources} LIBRARIES graft_training_support fmt::fmt)
target_include_directories(arrays_tests SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
