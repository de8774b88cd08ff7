add_test(NAME Docs.ExamplesRunAndLinksLead
  COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Docs.ExamplesRunAndLinksLead PROPERTIES
  ENVIRONMENT GRAFT_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 1800)
