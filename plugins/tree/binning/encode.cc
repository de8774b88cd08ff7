#include "tree/binning/encode.h"

#include <bit>
#include <numeric>

#include "tree/binning/source.h"

namespace graft::tree {
namespace {

// Bins' columns and cuts, in the device's memory.
struct Cuts {
  const BinnedColumn* columns;
  const float* lower;

  // The search has no branch on the data, so a processor overlaps those of several cells.
  GRAFT_HD int32_t Bin(const BinnedColumn& column, float value) const {
    const float* bounds = lower + column.first_bin;
    int32_t bin = 0;
    for (int32_t range = column.value_bins(); range > 1; range -= range / 2) {
      bin += range / 2 & -static_cast<int32_t>(bounds[bin + range / 2] <= value);
    }
    return IsMissing(value) ? column.value_bins() : bin;
  }
};

template <class Cell>
void EncodeTile(Context context, const Page& page, Cuts cuts, const Bins& bins, Group tile) {
  const PageView view(page);
  const BinnedColumn& first = bins.First(tile);
  const int shift = std::countr_zero(first.stride / sizeof(Cell));
  auto* cells =
      reinterpret_cast<Cell*>(bins.tiles.data() + first.offset + page.first_row * first.stride);
  ForEach(context, page.rows << shift, [=] GRAFT_DEVICE(int64_t cell) {
    const int64_t place = cell & ((1 << shift) - 1);
    int32_t bin = 0;  // for a row's padding
    if (place < tile.columns) {
      const BinnedColumn& column = cuts.columns[tile.first_column + place];
      bin = cuts.Bin(column, Canonical(view.At(cell >> shift, column.feature)));
    }
    cells[cell] = static_cast<Cell>(bin);
  });
}

// Calls visit(row, i, entry) for the i-th listed cell of each row, then finish(row, how many).
template <class Visit, class Finish>
void ForEachEntry(Context context, DMatrix& source, Cuts cuts, const int32_t* sparse_column_of,
                  const Visit& visit, const Finish& finish) {
  for (int64_t index = 0; index < source.Info().pages; ++index) {
    const Page page = source.ReadPage(index);
    const PageView view(page);
    const int64_t first_row = page.first_row;
    ForEach(context, page.rows, [=] GRAFT_DEVICE(int64_t row) {
      const RowView cells = view.Row(row);
      int32_t listed = 0;
      for (int32_t cell = 0; cell < cells.size; ++cell) {
        const int32_t sparse = sparse_column_of[cells.column(cell)];
        if (sparse < 0) continue;
        const BinnedColumn& column = cuts.columns[sparse];
        const int32_t bin = cuts.Bin(column, Canonical(cells.value(cell)));
        if (bin != column.default_bin) visit(first_row + row, listed++, column.first_bin + bin);
      }
      finish(first_row + row, listed);
    });
  }
}

void EncodeSparse(Context context, DMatrix& source, Cuts cuts, Bins& bins, Group group) {
  std::vector<int32_t> columns(bins.columns.size(), -1);
  for (int32_t at = group.first_column; at < group.first_column + group.columns; ++at) {
    columns[bins.columns[at].feature] = at;
  }
  const Buffer<int32_t> sparse_column_of(context, columns);

  bins.row_starts = Filled(context, bins.rows + 1, int64_t{0});
  int64_t* starts = bins.row_starts.data();
  ForEachEntry(
      context, source, cuts, sparse_column_of.data(), [] GRAFT_DEVICE(int64_t, int32_t, int32_t) {},
      [=] GRAFT_DEVICE(int64_t row, int32_t listed) { starts[row + 1] = listed; });
  std::vector<int64_t> host_starts = bins.row_starts.Download();
  std::partial_sum(host_starts.begin(), host_starts.end(), host_starts.begin());
  bins.row_starts.Upload(host_starts);

  bins.entries.Resize(host_starts.back());
  uint32_t* entries = bins.entries.data();
  ForEachEntry(
      context, source, cuts, sparse_column_of.data(),
      [=] GRAFT_DEVICE(int64_t row, int32_t place, int32_t entry) {
        entries[starts[row] + place] = entry;
      },
      [] GRAFT_DEVICE(int64_t, int32_t) {});
}

}  // namespace

void Encode(Context context, DMatrix& source, Bins& bins) {
  const Buffer<float> lower(context, bins.lower);
  const Cuts cuts{bins.device_columns.data(), lower.data()};
  for (int64_t index = 0; index < source.Info().pages; ++index) {
    const Page page = source.ReadPage(index);
    for (const Group& group : bins.groups) {
      const Storage storage = bins.First(group).storage;
      if (storage == Storage::kBytes) EncodeTile<uint8_t>(context, page, cuts, bins, group);
      if (storage == Storage::kShorts) EncodeTile<uint16_t>(context, page, cuts, bins, group);
    }
  }
  if (!bins.groups.empty() && bins.First(bins.groups.back()).storage == Storage::kSparse) {
    EncodeSparse(context, source, cuts, bins, bins.groups.back());
  }
  context.Wait();
}

void Decode(Context context, const Bins& bins, int64_t first_row, View<float> values) {
  const Buffer<float> lower(context, bins.lower);
  const Cuts cuts{bins.device_columns.data(), lower.data()};
  const Cells cells = bins.cells();
  ForEach(context, values.rows() * values.columns(), [=] GRAFT_DEVICE(int64_t item) {
    const int64_t row = item / values.columns();
    const BinnedColumn& column = cuts.columns[item % values.columns()];
    values(row, column.feature) = cuts.lower[column.first_bin + cells.Bin(column, first_row + row)];
  });
}

}  // namespace graft::tree
