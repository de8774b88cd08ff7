// Holds an iterator's batches on a GPU to being the same on each pass. The matrix "batches" sums
// all that is in host memory; of the rest, this compares a grid of cells.
#pragma once

#include <memory>

#include "graft/batches.h"

namespace graft {

std::shared_ptr<Batches> SpotChecked(std::shared_ptr<Batches> batches, const Host& host);

}  // namespace graft
