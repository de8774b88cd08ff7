#include "cpu/primitives.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "graft/sdk/maths.h"

namespace graft::tree {
namespace {

// Lowest digit first. The three moves leave the values in `spare`.
void RadixSort(std::span<float> values, std::span<float> spare) {
  constexpr int kDigitBits = 11;
  constexpr uint32_t kBase = 1 << kDigitBits;
  const auto digit = [](float value, int place) {
    return (SortKey(value) >> place * kDigitBits) % kBase;
  };
  std::array<std::array<uint32_t, kBase>, 3> starts{};
  for (const float value : values) {
    for (int place = 0; place < 3; ++place) ++starts[place][digit(value, place)];
  }
  for (int place = 0; auto& next : starts) {
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const float value : values) spare[next[digit(value, place)]++] = value;
    std::swap(values, spare);
    ++place;
  }
}

}  // namespace

void SortSegments(Context context, float* values, std::span<const int32_t> starts) {
  constexpr size_t kLeastForRadix = 256;
  std::vector<std::vector<float>> spares(context.threads());
  context.ParallelFor(std::ssize(starts) - 1, [&](int64_t segment, int worker) {
    const std::span own(values + starts[segment], values + starts[segment + 1]);
    if (own.size() < kLeastForRadix) return std::sort(own.begin(), own.end());
    spares[worker].assign(own.begin(), own.end());
    RadixSort(spares[worker], own);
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
