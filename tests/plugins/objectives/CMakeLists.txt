graft_add_test(objectives SOURCES objectives_test.cc)
