# A test for each file, so that they run side by side.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
set(environment
  PYTHONPATH=${PROJECT_BINARY_DIR}/python
  GRAFT_TEST_PLUGIN=${PROJECT_BINARY_DIR}/tests/installed/stranger/examples/focal.cpu.so)
foreach(path IN LISTS files)
  cmake_path(GET path STEM name)
  add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${path})
  set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
set_tests_properties(Python.test_process PROPERTIES FIXTURES_REQUIRED installed)
