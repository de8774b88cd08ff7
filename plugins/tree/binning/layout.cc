#include "tree/binning/layout.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "primitives.h"

namespace graft::tree {
namespace {

// A listed cell costs about as much time and memory as this many in a tile.
constexpr int64_t kSparseCost = 5;
// Fewer sparse columns than this do not repay a pass of their own.
constexpr int64_t kLeastSparseColumns = 8;

BinnedColumn Describe(const Census& census, int32_t feature, bool categorical,
                      std::span<const float> lower) {
  const ColumnCensus& cells = census.columns[feature];
  BinnedColumn column{.feature = feature, .categorical = categorical};
  column.has_missing = cells.missing > 0;
  column.bins = static_cast<int32_t>(lower.size()) + (column.has_missing ? 1 : 0);
  if (column.bins < 2) return column;

  // Where CSR leaves cells out, those must be the ones that are not listed.
  const bool zero = census.dense ? cells.zeros > cells.missing : census.absent_is_zero;
  const int64_t listed = census.rows - (zero ? cells.zeros : cells.missing);
  const bool sparse = listed * kSparseCost < census.rows && (kThinsDenseColumns || !census.dense);
  column.storage = sparse ? Storage::kSparse : Storage::kBytes;
  column.default_bin =
      zero ? std::ranges::upper_bound(lower, 0.0F) - lower.begin() - 1 : column.value_bins();
  return column;
}

void ChooseWidths(std::vector<BinnedColumn>& columns) {
  for (BinnedColumn& column : columns) {
    if (column.storage == Storage::kNone || column.storage == Storage::kSparse) continue;
    column.storage = column.bins <= kByteBins ? Storage::kBytes : Storage::kShorts;
  }
  std::ranges::sort(columns, {}, [](const BinnedColumn& column) {
    return std::pair(column.storage, column.feature);
  });
}

void FormGroups(Bins& bins) {
  for (const BinnedColumn& column : bins.columns) {
    if (column.storage == Storage::kNone) break;
    const Group* last = bins.groups.empty() ? nullptr : &bins.groups.back();
    if (last == nullptr || bins.First(*last).storage != column.storage ||
        (column.storage == Storage::kBytes && last->columns == kByteTileColumns) ||
        (column.storage == Storage::kShorts && last->columns == kShortTileColumns)) {
      bins.groups.push_back({bins.stored_columns, 0});
    }
    ++bins.groups.back().columns;
    ++bins.stored_columns;
  }
}

// A tile's rows are a power of two long, so that none straddles a cache line.
void PlaceTiles(Bins& bins) {
  constexpr int64_t kAlignment = 256;
  int64_t bytes = 0;
  for (const Group& group : bins.groups) {
    if (bins.First(group).storage == Storage::kSparse) break;
    const int32_t width = bins.First(group).storage == Storage::kBytes ? 1 : 2;
    const auto stride = std::bit_ceil<uint32_t>(std::max(group.columns * width, 4));
    for (int32_t place = 0; place < group.columns; ++place) {
      bins.columns[group.first_column + place].offset = bytes + place * width;
      bins.columns[group.first_column + place].stride = stride;
    }
    bins.tiled_columns += group.columns;
    bytes += CeilDiv(bins.rows * stride, kAlignment) * kAlignment;
  }
  bins.tiles.Resize(bytes);
}

}  // namespace

void LayOut(const Census& census, std::span<const Column> features,
            std::span<const std::vector<float>> lower, Bins& bins) {
  std::vector<BinnedColumn> columns;
  columns.reserve(features.size());
  for (int32_t feature = 0; feature < std::ssize(features); ++feature) {
    columns.push_back(Describe(census, feature, features[feature].categorical, lower[feature]));
  }
  if (std::ranges::count(columns, Storage::kSparse, &BinnedColumn::storage) < kLeastSparseColumns) {
    for (BinnedColumn& column : columns) {
      if (column.storage == Storage::kSparse) column.storage = Storage::kBytes;
    }
  }
  Arrange(census.rows, std::move(columns), lower, bins);
}

void Arrange(int64_t rows, std::vector<BinnedColumn> columns,
             std::span<const std::vector<float>> lower, Bins& bins) {
  bins.rows = rows;
  bins.columns = std::move(columns);
  bins.groups.clear();
  bins.lower.clear();
  bins.tiled_columns = bins.stored_columns = bins.stored_bins = 0;
  ChooseWidths(bins.columns);
  for (BinnedColumn& column : bins.columns) {
    if (std::ssize(bins.lower) + column.bins > std::numeric_limits<int32_t>::max()) {
      throw Error("the columns have more than 2^31 bins in all: lower max_bin");
    }
    column.first_bin = static_cast<int32_t>(bins.lower.size());
    bins.lower.insert(bins.lower.end(), lower[column.feature].begin(), lower[column.feature].end());
    if (column.has_missing) bins.lower.push_back(kMissing);
    if (column.storage != Storage::kNone) bins.stored_bins += column.bins;
  }
  FormGroups(bins);
  PlaceTiles(bins);
  bins.device_columns.Upload(bins.columns);
}

}  // namespace graft::tree
