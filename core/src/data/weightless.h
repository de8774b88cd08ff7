#pragma once

#include <memory>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft {

// A row of weight zero is as if absent, and this is the one place that sees to it: the matrix
// without such rows, nor the categories and classes that only they have. With none, the source.
std::shared_ptr<DMatrix> WithoutWeightlessRows(std::shared_ptr<DMatrix> source, Context context);

}  // namespace graft
