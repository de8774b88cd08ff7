// The values that are not missing, column by column, in rising order.
#pragma once

#include <cstdint>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft::cpu {

struct SortedCell {
  float value;
  uint32_t row;
};

std::vector<std::vector<SortedCell>> SortColumns(Context context, DMatrix& data);

}  // namespace graft::cpu
