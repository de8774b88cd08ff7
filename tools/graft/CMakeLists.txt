set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

# `graft new-plugin` carries the scaffold's files inside it.
file(GLOB scaffold CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sdk/scaffold/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scaffold})
set(items "")
foreach(path IN LISTS scaffold)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND items "{\"${name}\", R\"scaffold(${text})scaffold\"},\n")
endforeach()
file(CONFIGURE OUTPUT scaffold.inc CONTENT "@items@" @ONLY)

# And `graft report` its style sheet.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/style.css)
file(READ report/style.css text)
file(CONFIGURE OUTPUT style.inc CONTENT "R\"css(@text@)css\"" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(graft_command ${sources})
add_executable(Graft::command ALIAS graft_command)
# The build has the layout of an installation, so one search path for libgraft serves both.
set_target_properties(graft_command PROPERTIES
  OUTPUT_NAME graft EXPORT_NAME command INSTALL_RPATH $ORIGIN/../lib BUILD_WITH_INSTALL_RPATH ON)
target_include_directories(graft_command PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(graft_command PRIVATE GRAFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(graft_command PRIVATE Graft::graft Boost::program_options fmt::fmt)
if(GRAFT_SANITIZE)
  target_compile_options(graft_command PRIVATE -O0)
  target_precompile_headers(graft_command PRIVATE <fmt/format.h> <graft/booster.h>)
endif()
install(TARGETS graft_command EXPORT Graft DESTINATION bin)
