find_package(hwy REQUIRED CONFIG)

add_library(graft_training_support STATIC tables.cc training.cc)
target_link_libraries(graft_training_support PUBLIC graft_oracle graft_test_support)

file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
graft_add_test(training SOURCES ${sources} ${PROJECT_SOURCE_DIR}/plugins/cpu/separate.cc
  LIBRARIES graft_training_support hwy::hwy)
