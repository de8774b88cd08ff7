// Prediction where each rank holds some of the columns. All rows go down all trees together, and
// at each level the ranks exchange a bit for each row and tree.
#pragma once

#include "graft/context.h"
#include "tree/forest.h"

namespace graft::tree {

// `view` is of `forest`, on the context's device. The prediction has `places`.
void PredictByColumns(Context context, const FlatForest& forest, const ForestView& view,
                      const Prediction& prediction);

}  // namespace graft::tree
