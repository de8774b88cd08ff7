add_library(graft_oracle STATIC cuts.cc grow.cc sample.cc search.cc train.cc)
target_include_directories(graft_oracle PUBLIC .. ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(graft_oracle PUBLIC Graft::graft Graft::sdk)
