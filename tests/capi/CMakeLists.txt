file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(capi SOURCES ${sources} LIBRARIES graft_xgboost fmt::fmt)

add_executable(capi_basics basics.c)
set_target_properties(capi_basics PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(capi_basics PRIVATE -Wpedantic)
target_link_libraries(capi_basics PRIVATE graft_xgboost m)
if(GRAFT_SANITIZE)
  set_target_properties(capi_basics PROPERTIES LINKER_LANGUAGE CXX)
endif()
add_test(NAME CApi.ServesAPlainCProgram COMMAND capi_basics)

if(GRAFT_PYTHON)
  add_test(NAME CApi.ServesXGBoostsPythonPackage
    COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(CApi.ServesXGBoostsPythonPackage PROPERTIES
    ENVIRONMENT GRAFT_BUILD=${PROJECT_BINARY_DIR})
endif()
