// Finds the columns that can share a slot of a tile, as bins.h describes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tree/binning/census.h"
#include "tree/bins.h"

namespace graft::tree {

// Each bundle's features, rising. `columns` are by feature, and `census` is of every rank's rows.
// It costs a pass over the data, unless the census rules all bundles out.
std::vector<std::vector<int32_t>> FindBundles(Context context, DMatrix& source,
                                              const Census& census,
                                              std::span<const BinnedColumn> columns);

}  // namespace graft::tree
