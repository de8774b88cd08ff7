# Shared by the Python module and by XGBoost's C API. It is not installed.
add_library(graft_learner STATIC learner.cc)
target_include_directories(graft_learner PUBLIC ..)
target_link_libraries(graft_learner PUBLIC graft fmt::fmt)
set_target_properties(graft_learner PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
