#include "cpu/router.h"

#include <algorithm>
#include <numeric>

namespace graft::cpu {
namespace {

using tree::BinnedColumn;
using tree::HasBit;
using tree::Storage;

// A search among a row's entries costs about as much as marking this many of a column's.
constexpr int64_t kRowSearchCost = 16;

template <class Cell>
void CopyColumn(const uint8_t* from, int64_t stride, int64_t begin, int64_t end, uint8_t* to) {
  for (int64_t row = begin; row < end; ++row) {
    reinterpret_cast<Cell*>(to)[row] = *reinterpret_cast<const Cell*>(from + row * stride);
  }
}

}  // namespace

Router::Router(Context context, const tree::Bins& bins)
    : context_(context),
      bins_(bins),
      starts_(bins.stored_columns + 1),
      cells_(context),
      listed_rows_(context),
      listed_bins_(context) {
  if (bins.file) return;
  TransposeTiles();
  if (bins.has_sparse()) TransposeSparse();
}

void Router::TransposeTiles() {
  constexpr int64_t kBlockRows = 1024;
  const int64_t padded_rows = CeilDiv(bins_.rows, 64) * 64;
  int64_t bytes = 0;
  for (int32_t index = 0; index < bins_.tiled_columns; ++index) {
    starts_[index] = bytes;
    bytes += padded_rows * (bins_.columns[index].storage == Storage::kBytes ? 1 : 2);
  }
  cells_.Resize(bytes);
  context_.ParallelBlocks(bins_.rows, kBlockRows, [&](int64_t begin, int64_t end, int) {
    for (int32_t index = 0; index < bins_.tiled_columns; ++index) {
      const BinnedColumn& column = bins_.columns[index];
      const auto copy =
          column.storage == Storage::kBytes ? CopyColumn<uint8_t> : CopyColumn<uint16_t>;
      copy(bins_.resident.data() + column.offset, column.stride, begin, end,
           cells_.data() + starts_[index]);
    }
  });
}

void Router::TransposeSparse() {
  const tree::Cells cells = bins_.shape.In(bins_.resident.data());
  const int64_t entries = cells.row_starts[bins_.rows];
  std::vector<int32_t> column_of(bins_.stored_bins);
  for (int32_t index = bins_.tiled_columns; index < bins_.stored_columns; ++index) {
    std::fill_n(&column_of[bins_.columns[index].first_bin], bins_.columns[index].bins, index);
  }
  for (const uint32_t entry : std::span(cells.entries, entries)) {
    ++starts_[column_of[entry] + 1];
  }
  const auto first = starts_.begin() + bins_.tiled_columns;
  std::partial_sum(first, starts_.end(), first);

  listed_rows_.Resize(entries);
  listed_bins_.Resize(entries);
  std::vector<int64_t> next = starts_;
  for (int64_t row = 0; row < bins_.rows; ++row) {
    for (int64_t at = cells.row_starts[row]; at < cells.row_starts[row + 1]; ++at) {
      const int32_t index = column_of[cells.entries[at]];
      listed_rows_.data()[next[index]] = row;
      listed_bins_.data()[next[index]++] = cells.entries[at] - bins_.columns[index].first_bin;
    }
  }
  differs_.resize(context_.threads());
}

// Whether there is a copy by column that is quicker to read than the rows' own cells.
bool Router::HasColumnFor(const tree::GrowingNode& node, const StripRows& rows) const {
  const int32_t index = node.split.column;
  if (bins_.file) return false;
  if (bins_.columns[index].storage != Storage::kSparse) return true;
  const int64_t listed = starts_[index + 1] - starts_[index];
  return std::ssize(rows.offsets) * kRowSearchCost * bins_.rows >= listed * kStripRows;
}

template <class Apply>
void Router::RouteSparse(const tree::GrowingNode& node, const StripRows& rows, int worker,
                         const Apply& divide) {
  const int32_t index = node.split.column;
  const BinnedColumn& column = bins_.columns[index];
  const uint32_t* left_bins = node.left_bins.data();
  const int64_t base = rows.base;
  const uint32_t* all = listed_rows_.data();
  const uint32_t* begin = std::lower_bound(all + starts_[index], all + starts_[index + 1], base);
  const uint32_t* end = std::lower_bound(begin, all + starts_[index + 1], base + kStripRows);
  const bool default_left = HasBit(left_bins, column.default_bin);
  bool* differs = differs_[worker].data();
  for (const uint32_t* row = begin; row < end; ++row) {
    differs[*row - base] = HasBit(left_bins, listed_bins_.data()[row - all]) != default_left;
  }
  divide([=](uint16_t offset) { return differs[offset] != default_left; });
  for (const uint32_t* row = begin; row < end; ++row) differs[*row - base] = false;
}

void Router::Divide(const tree::Nodes& nodes, std::span<const int32_t> parents,
                    const tree::CellPage& page, RowPartition& partition) {
  std::vector<Division> divisions;
  std::vector<std::array<bool, tree::kByteBins>> tables(parents.size());  // quicker than bits
  for (const int32_t parent : parents) {
    const tree::GrowingNode& node = nodes[parent];
    for (int32_t bin = 0; bin < std::min(bins_.columns[node.split.column].bins, tree::kByteBins);
         ++bin) {
      tables[divisions.size()][bin] = HasBit(node.left_bins.data(), bin);
    }
    divisions.push_back({parent, node.left});
  }
  partition.Divide(page.index, divisions,
                   [&](int64_t at, const StripRows& rows, int worker, const auto& divide) {
                     const tree::GrowingNode& node = nodes[parents[at]];
                     const BinnedColumn& described = bins_.columns[node.split.column];
                     if (!HasColumnFor(node, rows)) {
                       return divide([set = node.left_bins.data(), described, cells = page.cells,
                                      base = rows.base - page.first_row](uint16_t offset) {
                         return HasBit(set, cells.Bin(described, base + offset));
                       });
                     }
                     const Storage storage = described.storage;
                     if (storage == Storage::kSparse)
                       return RouteSparse(node, rows, worker, divide);
                     const uint8_t* column = cells_.data() + starts_[node.split.column];
                     if (storage == Storage::kBytes) {
                       divide([table = tables[at].data(), bins = column + rows.base](
                                  uint16_t offset) { return table[bins[offset]]; });
                     } else {
                       divide([set = node.left_bins.data(),
                               bins = reinterpret_cast<const uint16_t*>(column) + rows.base](
                                  uint16_t offset) { return HasBit(set, bins[offset]); });
                     }
                   });
}

void Follow(const tree::RowPaths& paths, const tree::Nodes& nodes, std::span<const int32_t> parents,
            int64_t page, RowPartition& partition) {
  std::vector<Division> divisions;
  divisions.reserve(parents.size());
  for (const int32_t parent : parents) divisions.push_back({parent, nodes[parent].left});
  partition.Divide(page, divisions, [&](int64_t, const StripRows& rows, int, const auto& divide) {
    divide([paths, base = rows.base](uint16_t offset) { return paths.WentLeft(base + offset); });
  });
}

}  // namespace graft::cpu
