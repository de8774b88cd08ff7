# The Python tests of this folder need XGBoost's package, and are run by pytest.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
graft_add_test(capi SOURCES ${sources} LIBRARIES graft_xgboost fmt::fmt)

add_executable(capi_basics basics.c)
set_target_properties(capi_basics PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(capi_basics PRIVATE -Wpedantic)
target_link_libraries(capi_basics PRIVATE graft_xgboost m)
add_test(NAME CApi.ServesAPlainCProgram COMMAND capi_basics)
