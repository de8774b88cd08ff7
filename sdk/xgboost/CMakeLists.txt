# XGBoost's C API. It has a folder to itself, so that no loader mistakes it for XGBoost's library.
set(folder lib/graft/xgboost)
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(graft_xgboost SHARED ${sources})
target_include_directories(graft_xgboost PUBLIC include)
target_compile_definitions(graft_xgboost PRIVATE GRAFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(graft_xgboost PRIVATE graft_learner graft_json)
target_link_options(graft_xgboost PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
if(NOT GRAFT_SANITIZE)
  target_link_options(graft_xgboost PRIVATE LINKER:--no-undefined)
endif()

# The second path lets a copy of the built file find libgraft. The installed file has only the first.
set(relative $ORIGIN/../..)
set_target_properties(graft_xgboost PROPERTIES
  OUTPUT_NAME xgboost
  SOVERSION 3  # XGBoost's, which the programs that were linked against it ask for
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "${relative};${PROJECT_BINARY_DIR}/lib"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

install(TARGETS graft_xgboost DESTINATION ${folder})
install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${folder}/libxgboost.so.3\"
  NEW_RPATH [[${relative}]])")
install(DIRECTORY include/xgboost DESTINATION include/graft)
