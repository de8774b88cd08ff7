graft_add_test(model SOURCES damaged_test.cc file_test.cc json_test.cc xgboost_test.cc)
