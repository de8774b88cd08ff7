#pragma once

#include <span>
#include <vector>

#include "graft/dataset.h"

namespace graft::command {

// For each of these columns, a value a row, all from one pass. A cell that sparse data leaves out
// is missing, or else zero.
std::vector<std::vector<float>> ColumnValues(const Dataset& data, std::span<const size_t> columns,
                                             bool absent_is_zero = false);

}  // namespace graft::command
