add_library(graft_bench SHARED cell_adder.cc library.cc row_timer.cc)
target_link_libraries(graft_bench PRIVATE Graft::graft)
