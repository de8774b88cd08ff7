#include "tree/binning/layout.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "graft/detail/memory_shares.h"
#include "primitives.h"
#include "tree/binning/bundles.h"

namespace graft::tree {
namespace {

// A listed cell costs about as much time and memory as this many in a tile.
constexpr int64_t kSparseCost = 5;
// Fewer sparse columns than this do not repay a pass of their own.
constexpr int64_t kLeastSparseColumns = 8;

// Where CSR leaves cells out, those must be the ones that are not listed.
bool DefaultsToZero(const Census& census, int32_t feature) {
  const ColumnCensus& cells = census.columns[feature];
  return census.dense ? cells.zeros > cells.missing : census.absent_is_zero;
}

// At most, since other values may share zero's bin.
int64_t CountListed(const Census& part, const Census& whole, int32_t feature) {
  const ColumnCensus& cells = part.columns[feature];
  return part.rows - (DefaultsToZero(whole, feature) ? cells.zeros : cells.missing);
}

bool IsThin(const Census& census, int64_t listed) { return listed * kSparseCost < census.rows; }

BinnedColumn Describe(const Census& census, int32_t feature, bool categorical,
                      std::span<const float> lower) {
  BinnedColumn column{.feature = feature, .categorical = categorical};
  column.has_missing = census.columns[feature].missing > 0;
  column.bins = static_cast<int32_t>(lower.size()) + (column.has_missing ? 1 : 0);
  if (column.bins < 2) return column;
  if (column.bins > kMaxBins) {
    throw Error("the cuts leave no bin for this data's missing values: lower max_bin");
  }

  column.thin = IsThin(census, CountListed(census, census, feature));
  const bool sparse = column.thin && (kThinsDenseColumns || !census.dense);
  column.storage = sparse ? Storage::kSparse : Storage::kBytes;
  column.default_bin = DefaultsToZero(census, feature)
                           ? std::ranges::upper_bound(lower, 0.0F) - lower.begin() - 1
                           : column.value_bins();
  return column;
}

// Where even the whole bundle is thin, its columns may be better off sparse.
void Bundle(const Census& census, std::span<const int32_t> features,
            std::vector<BinnedColumn>& columns) {
  int64_t listed = 0;
  for (const int32_t feature : features) listed += CountListed(census, census, feature);
  if (kThinsDenseColumns && IsThin(census, listed)) return;
  for (const int32_t feature : features) {
    BinnedColumn& column = columns[feature];
    column.storage = Storage::kBytes;
    column.thin = column.bundled = true;
    column.joins = feature != features[0];
  }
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
    const int32_t slots = column.joins || column.storage == Storage::kSparse ? 0 : 1;
    const Group* last = bins.groups.empty() ? nullptr : &bins.groups.back();
    if (last == nullptr || bins.First(*last).storage != column.storage ||
        (last->slots + slots) * column.cell_bytes() > kTileBytes) {
      bins.groups.push_back({bins.stored_columns});
    }
    bins.groups.back().slots += slots;
    ++bins.groups.back().columns;
    ++bins.stored_columns;
    if (column.storage != Storage::kSparse) ++bins.tiled_columns;
  }
}

// A tile's rows are a power of two long, so that none straddles a cache line, and at least the
// word in which they are read.
int64_t Stride(const Bins& bins, const Group& group) {
  if (bins.First(group).storage == Storage::kSparse) return 0;
  return std::bit_ceil<uint32_t>(std::max(group.slots * bins.First(group).cell_bytes(), 8));
}

// A page on disk has room for a little over its share of the entries, and ends early if they fill
// it.
void SizePages(Bins& bins) {
  bins.shape = {bins.rows, bins.entries};
  if (!bins.paging.on()) return;
  const double row_entries =
      1.125 * static_cast<double>(bins.entries) / static_cast<double>(bins.rows);
  double row_bytes = bins.has_sparse() ? sizeof(int64_t) + sizeof(uint32_t) * row_entries : 0;
  for (const Group& group : bins.groups) row_bytes += static_cast<double>(Stride(bins, group));
  const auto page_bytes = static_cast<double>(MemoryShares(bins.paging).bin_page);
  bins.shape.rows = std::clamp<int64_t>(
      std::llround(std::floor(page_bytes / std::max(row_bytes, 1.0))), 1, bins.rows);
  const int64_t share = std::llround(row_entries * static_cast<double>(bins.shape.rows));
  bins.shape.entries =
      std::min(bins.entries, std::max<int64_t>(share, bins.stored_columns - bins.tiled_columns));
}

void PlaceTiles(Bins& bins) {
  constexpr int64_t kAlignment = 256;
  int64_t bytes = 0;
  for (const Group& group : bins.groups) {
    const int64_t stride = Stride(bins, group);
    for (int32_t place = 0, slot = -1, cell = 0; stride > 0 && place < group.columns; ++place) {
      BinnedColumn& column = bins.columns[group.first_column + place];
      if (!column.joins) {
        ++slot;
        cell = 0;
      }
      column.offset = bytes + slot * column.cell_bytes();
      column.stride = stride;
      column.first_cell = std::exchange(cell, cell + column.bins);
    }
    bytes += CeilDiv(bins.shape.rows * stride, kAlignment) * kAlignment;
  }
  bins.shape.starts_at = bytes;
  bins.shape.entries_at =
      bytes + (bins.has_sparse() ? (bins.shape.rows + 1) * int64_t{sizeof(int64_t)} : 0);
}

void Arrange(std::vector<BinnedColumn> columns, std::span<const std::vector<float>> lower,
             Bins& bins) {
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
  SizePages(bins);
  PlaceTiles(bins);
  bins.device_columns.Upload(bins.columns);
}

}  // namespace

void LayOut(Context context, DMatrix& source, const Census& own, const Census& census,
            std::span<const std::vector<float>> lower, Bins& bins) {
  const std::vector<Column>& features = source.Info().columns;
  std::vector<BinnedColumn> columns;
  columns.reserve(features.size());
  for (int32_t feature = 0; feature < std::ssize(features); ++feature) {
    columns.push_back(Describe(census, feature, features[feature].categorical, lower[feature]));
  }
  for (const auto& bundle : FindBundles(context, source, census, columns)) {
    Bundle(census, bundle, columns);
  }
  if (std::ranges::count(columns, Storage::kSparse, &BinnedColumn::storage) < kLeastSparseColumns) {
    for (BinnedColumn& column : columns) {
      if (column.storage == Storage::kSparse) column.storage = Storage::kBytes;
    }
  }
  bins.rows = own.rows;
  bins.dense = census.dense;
  bins.absent_is_zero = census.absent_is_zero;
  for (const BinnedColumn& column : columns) {
    if (column.storage == Storage::kSparse)
      bins.entries += CountListed(own, census, column.feature);
  }
  Arrange(std::move(columns), lower, bins);
}

void LayOutLike(const Bins& from, int64_t rows, std::vector<BinnedColumn> columns,
                std::span<const std::vector<float>> lower, Bins& bins) {
  bins.rows = rows;
  bins.entries = from.entries;
  bins.dense = from.dense;
  bins.absent_is_zero = from.absent_is_zero;
  Arrange(std::move(columns), lower, bins);
}

std::vector<std::vector<float>> CutsOf(const Bins& bins) {
  std::vector<std::vector<float>> lower(bins.columns.size());
  for (const BinnedColumn& column : bins.columns) {
    const auto first = bins.lower.begin() + column.first_bin;
    lower[column.feature].assign(first, first + column.value_bins());
  }
  return lower;
}

}  // namespace graft::tree
