find_package(hwy REQUIRED CONFIG)
graft_add_test(predictors
  SOURCES contract_test.cc explain_test.cc rig.cc sample.cc scorer_test.cc shapes_test.cc shapley.cc
    xgboost_test.cc
  LIBRARIES Graft::sdk hwy::hwy)
