cmake_path(GET CMAKE_HIP_COMPILER PARENT_PATH beside_compiler)
find_program(GRAFT_LLVM_READELF NAMES llvm-readelf llvm-readelf-15 HINTS ${beside_compiler} REQUIRED)

graft_add_test(hip SOURCES cards_test.cc code_objects_test.cc)
target_include_directories(hip_tests PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
target_compile_definitions(hip_tests PRIVATE
  READELF="${GRAFT_LLVM_READELF}" CARDS="${GRAFT_HIP_CARDS}")
