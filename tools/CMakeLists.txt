add_subdirectory(graft)
add_subdirectory(bench)
