# The vendor's compiler takes only the sources that launch kernels, since the host's is quicker.
set(tree ${CMAKE_CURRENT_LIST_DIR}/../tree)
file(GLOB kernels CONFIGURE_DEPENDS
  ${CMAKE_CURRENT_LIST_DIR}/*.cu ${tree}/binning/*.cc ${tree}/gradients.cc ${tree}/row_sampler.cc
  ${tree}/level_search.cc ${tree}/ranks/*.cc)
list(REMOVE_ITEM kernels ${tree}/ranks/column_backend.cc)
file(GLOB host_sources CONFIGURE_DEPENDS ${tree}/*.cc ${tree}/explain/*.cc ${tree}/ranks/*.cc
  ${tree}/../paged/spill_file.cc)
list(REMOVE_ITEM host_sources ${kernels})
