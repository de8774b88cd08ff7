// Turns values into bins, and back.
#pragma once

#include "graft/dmatrix.h"
#include "tree/bins.h"

namespace graft::tree {

// Writes the cells of `bins`, which is laid out.
void Encode(Context context, DMatrix& source, Bins& bins);

// Writes, for each cell of some rows, the least value of its bin. A tree grown from these bins
// sends that the way of the value itself.
void Decode(Context context, const Bins& bins, int64_t first_row, View<float> values);

}  // namespace graft::tree
