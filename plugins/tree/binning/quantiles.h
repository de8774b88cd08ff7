// Cuts for the columns that have more values than bins: exact order statistics of a sample.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tree/binning/census.h"

namespace graft::tree {

// The sample is the rows whose numbers draw lowest, so it depends on no device, pages or ranks.
inline constexpr int64_t kSampleRows = 1 << 18;

// For each of `features`, which rise, the least value of each of up to limits[feature] bins.
// The columns are taken in batches of about `batch_values`, with a pass over the source for each.
// The census is of this rank's rows.
std::vector<std::vector<float>> Quantiles(Context context, DMatrix& source, const Census& census,
                                          std::span<const int32_t> features,
                                          std::span<const int32_t> limits, int64_t batch_values);

}  // namespace graft::tree
