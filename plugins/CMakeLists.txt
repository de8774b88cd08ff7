# Each folder is a project of its own, which also builds against an installed Graft.
set(folder lib/graft/plugins)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
set(CMAKE_INSTALL_RPATH $ORIGIN/../..)  # for the libraries that a tarball or a wheel carries

add_custom_target(graft_plugins)
foreach(source arrays metrics mpi objectives paged text ${GRAFT_DEVICES})
  add_subdirectory(${source})
  get_directory_property(modules DIRECTORY ${source} BUILDSYSTEM_TARGETS)
  foreach(module IN LISTS modules)
    add_dependencies(graft_plugins ${module})
    set(package core)
    if(module MATCHES "_(cuda|hip|mpi)")
      set(package ${CMAKE_MATCH_1})
    endif()
    install(TARGETS ${module} DESTINATION ${folder} COMPONENT ${package})
  endforeach()
endforeach()
