#pragma once

#include <memory>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft {

enum class Unseen : uint8_t { kMissing, kError };

// The data with a model's columns and category codes: by name where both sides have names, else by
// position. Data that has them already is returned as it is. Sparse data may have any width.
// Where the model's categories are whole numbers, a column of numbers is looked up among them.
std::shared_ptr<DMatrix> Align(std::shared_ptr<DMatrix> data, const std::vector<Column>& columns,
                               Unseen unseen, Context context);

}  // namespace graft
