graft_add_test(gpu SOURCES partition_test.cc)

set(plugins ${PROJECT_SOURCE_DIR}/plugins)
foreach(kind IN LISTS GRAFT_DEVICES)
  if(NOT kind STREQUAL "cpu")
    graft_add_plugin(partition DEVICES ${kind} SOURCES partition_probe.cu ${plugins}/gpu/partition.cu
      INCLUDES ${plugins} ${plugins}/${kind} DEFINITIONS GRAFT_BACKEND="${kind}" GRAFT_HIP_CARDS="")
  endif()
endforeach()
