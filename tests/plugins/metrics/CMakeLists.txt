graft_add_test(metrics SOURCES auc_test.cc means_test.cc ranking_test.cc)
