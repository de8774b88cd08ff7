graft_add_test(text SOURCES csv_roles_test.cc csv_syntax_test.cc libsvm_test.cc)
