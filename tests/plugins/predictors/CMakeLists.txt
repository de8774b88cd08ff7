find_package(hwy REQUIRED CONFIG)
graft_add_test(predictors
  SOURCES contract_test.cc explain_test.cc rig.cc sample.cc scorer_test.cc shapes_test.cc shapley.cc
    steps_test.cc xgboost_test.cc ${PROJECT_SOURCE_DIR}/plugins/cpu/predict_steps.cc
  LIBRARIES Graft::sdk hwy::hwy)
target_include_directories(predictors_tests PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
