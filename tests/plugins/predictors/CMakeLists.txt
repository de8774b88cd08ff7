find_package(hwy REQUIRED CONFIG)
graft_add_test(predictors
  SOURCES contract_test.cc rig.cc sample.cc shapes_test.cc xgboost_test.cc
  LIBRARIES Graft::sdk hwy::hwy)
