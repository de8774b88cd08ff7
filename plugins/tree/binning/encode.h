// Turns values into bins.
#pragma once

#include "graft/dmatrix.h"
#include "tree/bins.h"

namespace graft::tree {

// Writes the cells of `bins`, which is laid out.
void Encode(Context context, DMatrix& source, Bins& bins);

}  // namespace graft::tree
