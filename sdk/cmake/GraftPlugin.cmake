# graft_add_plugin(NAME [DEVICE kind] SOURCES file... [LIBRARIES library...])
#
# Adds the target graft_NAME_KIND, which builds NAME.KIND.so; with no DEVICE, graft_NAME and
# NAME.so. The file exports one symbol and does not link libgraft. For a GPU, the vendor's compiler
# takes every source, so one list of sources serves all devices.
function(graft_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DEVICE" "SOURCES;LIBRARIES")
  string(JOIN "_" target graft ${name} ${arg_DEVICE})
  string(JOIN "." file ${name} ${arg_DEVICE})

  set(sources ${arg_SOURCES})
  if(arg_DEVICE STREQUAL "cuda")
    # A source has one language in a directory, so each is included from a file of the vendor's.
    set(sources "")
    foreach(source IN LISTS arg_SOURCES)
      cmake_path(ABSOLUTE_PATH source NORMALIZE)
      cmake_path(GET source STEM stem)
      set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}/${stem}.cu")
      file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"${source}\"\n")
      list(APPEND sources "${wrapper}")
    endforeach()
  endif()

  add_library(${target} MODULE ${sources})
  target_link_libraries(${target} PRIVATE Graft::sdk ${arg_LIBRARIES})
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${file}
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    CUDA_RUNTIME_LIBRARY Static)
endfunction()
