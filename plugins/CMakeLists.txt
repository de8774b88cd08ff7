set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/plugins)

add_subdirectory(metrics)
add_subdirectory(objectives)
add_subdirectory(text)
foreach(device IN LISTS GRAFT_DEVICES)
  add_subdirectory(${device})
endforeach()
