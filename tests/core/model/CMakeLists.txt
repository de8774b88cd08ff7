graft_add_test(model SOURCES
  categories_test.cc damaged_test.cc file_test.cc inspect_test.cc json_test.cc objective_test.cc
  reshape_test.cc ubjson_test.cc xgboost_test.cc)
