// Collects the distinct values of the columns that have few.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "graft/detail/memory_shares.h"
#include "tree/binning/census.h"

namespace graft::tree {

// For each column its values, rising; or nothing, if there are more than limits[feature]. A column
// whose limit is 0 is not read. The census is of this rank's rows, and the values are of all.
std::vector<std::optional<std::vector<float>>> DistinctValues(Context context, DMatrix& source,
                                                              const Census& census,
                                                              std::span<const int32_t> limits,
                                                              const MemoryShares& shares);

}  // namespace graft::tree
