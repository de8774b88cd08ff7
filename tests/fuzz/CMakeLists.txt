add_library(graft_fuzz_targets STATIC targets.cc ${PROJECT_SOURCE_DIR}/plugins/paged/checksum.cc)
target_include_directories(graft_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(graft_fuzz_targets PUBLIC graft_test_support)
graft_add_test(fuzz SOURCES mutations_test.cc LIBRARIES graft_fuzz_targets)

# Only the preset `fuzz` can link it. The linter reads it in any.
add_executable(graft_fuzzer EXCLUDE_FROM_ALL fuzzer.cc)
target_link_libraries(graft_fuzzer PRIVATE graft_fuzz_targets)
target_link_options(graft_fuzzer PRIVATE -fsanitize=fuzzer)
