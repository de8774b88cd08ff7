// Brings arrays and pages in host memory to one plain form: row-major, with no gaps.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "graft/dmatrix.h"

namespace graft::paged {

template <class T>
void AppendRows(View<const T> array, std::vector<T>& to) {
  const size_t start = to.size();
  to.resize(start + array.rows() * array.columns());
  const View<T> copy(to.data() + start, array.rows(), array.columns());
  for (int64_t row = 0; row < array.rows(); ++row) {
    for (int64_t column = 0; column < array.columns(); ++column) {
      copy(row, column) = array(row, column);
    }
  }
}

// The array's own memory if that is packed, and else a copy in `scratch`.
template <class T>
std::span<const T> Packed(View<const T> array, std::vector<T>& scratch) {
  if (array.row_stride() == array.columns() &&
      (array.column_stride() == 1 || array.columns() == 1)) {
    return {array.data(), static_cast<size_t>(array.rows() * array.columns())};
  }
  scratch.clear();
  AppendRows(array, scratch);
  return scratch;
}

// The page with no entries but its own rows'. If its offsets must change, they go in `scratch`.
inline Page Trimmed(Page page, std::vector<int64_t>& scratch) {
  if (page.layout == GRAFT_DENSE) return page;
  const std::span offsets(View<const int64_t>(page.offsets).data(), page.rows + 1);
  const int64_t first = offsets.front();
  page.values = View<const float>(page.values).Rows(first, offsets.back() - first);
  page.indices = View<const int32_t>(page.indices).Rows(first, offsets.back() - first);
  if (first == 0) return page;
  scratch.resize(offsets.size());
  std::ranges::transform(offsets, scratch.begin(), [&](int64_t at) { return at - first; });
  page.offsets = View<const int64_t>(scratch.data(), page.rows + 1);
  return page;
}

}  // namespace graft::paged
