set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(graft_command ${sources})
set_target_properties(graft_command PROPERTIES OUTPUT_NAME graft)
target_compile_definitions(graft_command PRIVATE GRAFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(graft_command PRIVATE Graft::graft Boost::program_options fmt::fmt)
