// Brings arrays and pages in host memory to one plain form: row-major, with no gaps.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "graft/dmatrix.h"
#include "graft/page_view.h"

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

// The offsets less the first, in `scratch`.
inline std::span<const int64_t> FromZero(std::span<const int64_t> offsets,
                                         std::vector<int64_t>& scratch) {
  scratch.resize(offsets.size());
  std::ranges::transform(offsets, scratch.begin(), [&](int64_t at) { return at - offsets[0]; });
  return scratch;
}

// The page with no entries but its own rows'. If its offsets must change, they go in `scratch`.
inline Page Trimmed(Page page, std::vector<int64_t>& scratch) {
  if (page.layout == GRAFT_DENSE) return page;
  const std::span offsets(View<const int64_t>(page.offsets).data(), page.rows + 1);
  const int64_t first = offsets.front();
  page.values = View<const float>(page.values).Rows(first, offsets.back() - first);
  page.indices = View<const int32_t>(page.indices).Rows(first, offsets.back() - first);
  if (first != 0) page.offsets = View(FromZero(offsets, scratch).data(), page.rows + 1);
  return page;
}

// Where a page that starts at row `begin` must end to fit `bytes`. It has at least one row.
// entries_before(row) is asked of rows from `begin` to `rows`.
template <class Entries>
int64_t EndOfPage(int32_t layout, const Entries& entries_before, int64_t begin, int64_t rows,
                  int64_t bytes) {
  const int64_t entry_bytes = sizeof(float) + (layout == GRAFT_CSR ? sizeof(int32_t) : 0);
  const int64_t row_bytes = layout == GRAFT_CSR ? sizeof(int64_t) : 0;
  const int64_t first = entries_before(begin);
  const int64_t most = row_bytes > 0 ? std::min(rows, begin + bytes / row_bytes) : rows;
  return PartitionPoint(begin + 1, most, [&](int64_t row) {
    return entries_before(row + 1) - first <= (bytes - (row + 1 - begin) * row_bytes) / entry_bytes;
  });
}

}  // namespace graft::paged
