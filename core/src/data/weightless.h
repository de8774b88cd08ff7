#pragma once

#include <memory>
#include <string>

#include "graft/context.h"
#include "graft/dataset.h"

namespace graft {

// A row of weight zero is as if absent, and this is the one place that sees to it: the matrix
// without such rows, nor the categories and classes that only they have. With none, the source.
std::shared_ptr<DMatrix> WithoutWeightlessRows(std::shared_ptr<DMatrix> source, Context context);

// What a message about the rows that are left begins with, since their numbers have changed.
std::string WithoutWeightlessName(const Dataset& data);

}  // namespace graft
