# Each folder is a project of its own, which also builds against an installed Graft.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/plugins)

foreach(folder arrays metrics mpi objectives paged text ${GRAFT_DEVICES})
  add_subdirectory(${folder})
  get_directory_property(modules DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  install(TARGETS ${modules} DESTINATION lib/plugins)
endforeach()
