// Cuts a large sparse matrix in host memory into pages, so that a GPU need not hold it all at once.
// A raw entry is twice the size of a binned one, and so would set the peak. The price is a copy
// for each of binning's passes.
#pragma once

#include <memory>

#include "graft/dmatrix.h"

namespace graft {

// The source itself, unless it is one such page.
std::shared_ptr<DMatrix> Sliced(std::shared_ptr<DMatrix> source);

}  // namespace graft
