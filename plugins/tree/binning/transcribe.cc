#include "tree/binning/transcribe.h"

#include <numeric>
#include <vector>

#include "tree/binning/cell_writing.h"
#include "tree/binning/layout.h"
#include "tree/binning/source.h"

namespace graft::tree {
namespace {

// In the device's memory.
struct Source {
  Cells cells;
  const BinnedColumn* columns;  // by feature
  const int64_t* rows;          // or null
  const uint16_t* new_bins;

  GRAFT_HD int64_t Row(int64_t row) const { return rows != nullptr ? rows[row] : row; }
};

// An item is a few rows of one column.
void CopyTiles(Context context, Source source, Bins& to) {
  constexpr int64_t kRows = 16;
  const BinnedColumn* columns = to.device_columns.data();
  const int64_t count = to.tiled_columns;
  const int64_t rows = to.rows;
  uint8_t* tiles = to.tiles.data();
  ForEach(context, CeilDiv(rows, kRows) * count, [=] GRAFT_DEVICE(int64_t item) {
    const BinnedColumn column = columns[item % count];
    const BinnedColumn old = source.columns[column.feature];
    const int64_t first = item / count * kRows;
    for (int64_t row = first; row < Min(first + kRows, rows); ++row) {
      WriteCell(tiles, column, row,
                source.new_bins[old.first_bin + source.cells.Bin(old, source.Row(row))]);
    }
  });
}

void CopyEntries(Context context, Source source, const uint32_t* new_entries, Bins& to) {
  to.row_starts = Filled(context, to.rows + 1, int64_t{0});
  int64_t* starts = to.row_starts.data();
  const int64_t* old_starts = source.cells.row_starts;
  ForEach(context, to.rows, [=] GRAFT_DEVICE(int64_t row) {
    starts[row + 1] = old_starts[source.Row(row) + 1] - old_starts[source.Row(row)];
  });
  PlaceEntries(to);
  uint32_t* entries = to.entries.data();
  ForEach(context, to.rows, [=] GRAFT_DEVICE(int64_t row) {
    const uint32_t* old = source.cells.entries + old_starts[source.Row(row)];
    for (int64_t at = starts[row]; at < starts[row + 1]; ++at) entries[at] = new_entries[*old++];
  });
}

}  // namespace

void Transcribe(Context context, const Bins& from, std::span<const int64_t> rows,
                std::span<const uint16_t> new_bins, Bins& to) {
  std::vector<BinnedColumn> by_feature(from.columns.size());
  for (const BinnedColumn& column : from.columns) by_feature[column.feature] = column;
  const Buffer<BinnedColumn> columns(context, by_feature);
  const Buffer<int64_t> device_rows(context, rows);
  const Buffer<uint16_t> device_bins(context, new_bins);
  const Source source{from.cells(), columns.data(), device_rows.data(), device_bins.data()};
  ClearTiles(context, to);
  CopyTiles(context, source, to);
  if (to.tiled_columns == to.stored_columns) return;

  std::vector<uint32_t> new_entries(new_bins.size());
  for (int32_t index = to.tiled_columns; index < to.stored_columns; ++index) {
    const BinnedColumn& old = by_feature[to.columns[index].feature];
    for (int32_t at = old.first_bin; at < old.first_bin + old.bins; ++at) {
      new_entries[at] = to.columns[index].first_bin + new_bins[at];
    }
  }
  CopyEntries(context, source, Buffer<uint32_t>(context, new_entries).data(), to);
}

void TakeRows(Context context, const Bins& from, std::span<const int64_t> rows, Bins& to) {
  std::vector<std::vector<float>> lower(from.columns.size());
  std::vector<uint16_t> same_bins(from.lower.size());
  for (const BinnedColumn& column : from.columns) {
    const auto first = from.lower.begin() + column.first_bin;
    lower[column.feature].assign(first, first + column.value_bins());
    std::iota(same_bins.begin() + column.first_bin,
              same_bins.begin() + column.first_bin + column.bins, uint16_t{0});
  }
  Arrange(std::ssize(rows), from.columns, lower, to);
  Transcribe(context, from, rows, same_bins, to);
}

}  // namespace graft::tree
