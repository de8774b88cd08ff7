#include "cpu/primitives.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>

namespace graft::tree {

void SortSegments(Context context, float* values, std::span<const int32_t> starts) {
  context.ParallelFor(std::ssize(starts) - 1, [&](int64_t segment, int) {
    float* first = values + starts[segment];
    // Highway 1.0 would turn infinities into the largest float.
    float* infinite = std::partition(first, values + starts[segment + 1],
                                     [](float value) { return std::isfinite(value); });
    hwy::Sorter()(first, infinite - first, hwy::SortAscending());
  });
}

// A task takes a few neighbours, which share the cache lines of a tile.
void SumByBin(Context context, const Bins& bins, const CellPage& page,
              std::span<const int32_t> columns, const int64_t* weights, int64_t* sums) {
  constexpr int64_t kTogether = 4;
  constexpr int64_t kBlockRows = 1024;
  const Cells cells = page.cells;
  const int64_t tiled = std::ranges::lower_bound(columns, bins.tiled_columns) - columns.begin();
  context.ParallelBlocks(tiled, kTogether, [&](int64_t begin, int64_t end, int) {
    for (int64_t first = 0; first < page.rows; first += kBlockRows) {
      const int64_t last = std::min(page.rows, first + kBlockRows);
      for (const int32_t index : columns.subspan(begin, end - begin)) {
        const BinnedColumn column = bins.columns[index];
        int64_t* own = &sums[column.first_bin];
        for (int64_t row = first; row < last; ++row) own[cells.Bin(column, row)] += weights[row];
      }
    }
  });
  for (int64_t row = 0; tiled < std::ssize(columns) && row < page.rows; ++row) {
    for (int64_t at = cells.row_starts[row]; at < cells.row_starts[row + 1]; ++at) {
      sums[cells.entries[at]] += weights[row];
    }
  }
}

std::unique_ptr<Conveyor> MakeConveyor(Context /*context*/, int64_t /*page_bytes*/) {
  return nullptr;
}

}  // namespace graft::tree
