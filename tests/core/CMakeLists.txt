add_subdirectory(model)

graft_add_test(core SOURCES abi_test.cc dataset_test.cc parameters_test.cc registry_test.cc
                          threads_test.cc)

# It sees the frozen header alone.
add_library(frozen_v1 MODULE abi_v1/plugin.c)
set_target_properties(frozen_v1 PROPERTIES PREFIX "")
target_compile_options(frozen_v1 PRIVATE -Wno-unused-parameter -Wno-missing-field-initializers)
