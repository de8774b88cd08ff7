#pragma once

#include <cstdint>
#include <span>

#include "graft/dmatrix.h"

namespace graft {

// Throws unless the page's arrays make a matrix of this width. Returns whether its rows are sorted.
bool CheckCsr(const Page& page, int64_t columns);

// Puts each row's entries in order of column. Throws if a row has a column twice.
void SortRows(std::span<const int64_t> offsets, std::span<int32_t> indices,
              std::span<float> values);

}  // namespace graft
