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

// For each cell of a byte column, whether its bin (see Cells::ByteBin) goes left. That is quicker
// to read than a bit.
using SideTable = std::array<bool, tree::kByteBins>;

void FillSides(const BinnedColumn& column, const uint32_t* left_bins, SideTable& sides) {
  sides.fill(HasBit(left_bins, 0));
  for (int32_t bin = 1; bin < column.bins; ++bin)
    sides[column.first_cell + bin] = HasBit(left_bins, bin);
}

}  // namespace

Router::Router(Context context, const tree::Bins& bins, RowPartition& partition)
    : context_(context),
      bins_(bins),
      partition_(partition),
      by_column_(context, bins),
      starts_(bins.stored_columns + 1),
      listed_rows_(context),
      listed_bins_(context) {
  if (!bins.file && bins.has_sparse()) TransposeSparse();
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

// Whether a sparse column's list is quicker to read than the rows' own entries.
bool Router::HasListFor(int32_t index, const StripRows& rows) const {
  const int64_t listed = starts_[index + 1] - starts_[index];
  return !bins_.file && std::ssize(rows.offsets) * kRowSearchCost * bins_.rows >=
                            listed * partition_.longest_strip();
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
  const uint32_t* end =
      std::lower_bound(begin, all + starts_[index + 1], base + partition_.longest_strip());
  const bool default_left = HasBit(left_bins, column.default_bin);
  bool* differs = differs_[worker].data();
  for (const uint32_t* row = begin; row < end; ++row) {
    differs[*row - base] = HasBit(left_bins, listed_bins_.data()[row - all]) != default_left;
  }
  divide([=](uint16_t offset) { return differs[offset] != default_left; });
  for (const uint32_t* row = begin; row < end; ++row) differs[*row - base] = false;
}

void Router::Divide(const tree::Nodes& nodes, std::span<const int32_t> parents,
                    const tree::CellPage& page) {
  std::vector<Division> divisions;
  std::vector<SideTable> tables(parents.size());
  for (const int32_t parent : parents) {
    const tree::GrowingNode& node = nodes[parent];
    const BinnedColumn& column = bins_.columns[node.split.column];
    if (column.storage == Storage::kBytes) {
      FillSides(column, node.left_bins.data(), tables[divisions.size()]);
    }
    divisions.push_back({parent, node.left});
  }
  const tree::Cells cells = by_column_.Of(page.cells);
  const auto with_rule = [&](int64_t at, const StripRows& rows, int worker, const auto& divide) {
    const tree::GrowingNode& node = nodes[parents[at]];
    const BinnedColumn column = by_column_.Column(node.split.column);
    const uint32_t* set = node.left_bins.data();
    const int64_t base = rows.base - page.first_row;
    const uint8_t* first = cells.tiles + column.offset + base * column.stride;
    if (column.storage == Storage::kBytes && column.stride == 1) {
      divide([first, sides = tables[at].data()](uint16_t offset) { return sides[first[offset]]; });
    } else if (column.storage == Storage::kShorts && column.stride == 2) {
      divide([=](uint16_t offset) {
        return HasBit(set, reinterpret_cast<const uint16_t*>(first)[offset]);
      });
    } else if (column.storage == Storage::kSparse && HasListFor(node.split.column, rows)) {
      RouteSparse(node, rows, worker, divide);
    } else {
      divide([=](uint16_t offset) { return HasBit(set, cells.Bin(column, base + offset)); });
    }
  };
  partition_.Divide(page.index, divisions, with_rule);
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
