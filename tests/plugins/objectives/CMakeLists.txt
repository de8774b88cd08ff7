graft_add_test(objectives SOURCES objectives_test.cc ranking_test.cc regression_test.cc
  survival_test.cc training_test.cc)
