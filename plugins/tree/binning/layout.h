// Decides where each column's cells and bins go. No choice made here changes a model.
#pragma once

#include <span>
#include <vector>

#include "tree/binning/census.h"
#include "tree/bins.h"

namespace graft::tree {

// Sets all of `bins` but the cells. `lower` has, for each feature, the least value of each bin.
// `own` is of this rank's rows, and `census` of all, so that every rank has the same bins.
void LayOut(Context context, DMatrix& source, const Census& own, const Census& census,
            std::span<const std::vector<float>> lower, Bins& bins);

// The same, for `rows` of the rows of `from`, with its sparse columns and bundles. The columns'
// bins are counted.
void LayOutLike(const Bins& from, int64_t rows, std::vector<BinnedColumn> columns,
                std::span<const std::vector<float>> lower, Bins& bins);

// The `lower` that `bins` was laid out with.
std::vector<std::vector<float>> CutsOf(const Bins& bins);

}  // namespace graft::tree
