#include "cpu/accumulator.h"

#include <algorithm>
#include <array>
#include <utility>

#include "graft/sdk/launch.h"

namespace graft::cpu {
namespace {

using tree::BinnedColumn;
using tree::Bins;
using tree::Storage;
using tree::Sums;

// Between the columns of a byte tile. The excess keeps equal bins out of the same cache set.
constexpr int64_t kColumnPitch = tree::kByteBins + 8;
// Below the root, rows are scattered and memory's latency rules. They are fetched this far ahead.
constexpr int64_t kAhead = 24;

uint64_t Term(tree::Narrow pair) {
  return (static_cast<uint64_t>(pair.g) << 32) + static_cast<uint16_t>(pair.h);
}
Sums Term(Sums pair) { return pair; }

Sums Unpack(uint64_t sum) { return {static_cast<int64_t>(sum) >> 32, static_cast<uint32_t>(sum)}; }
Sums Unpack(Sums sum) { return sum; }

// Where a column's bins are among the running sums.
int64_t Place(const Bins& bins, const tree::Group& group, int32_t index) {
  const BinnedColumn& column = bins.columns[index];
  return column.storage == Storage::kBytes ? (index - group.first_column) * kColumnPitch
                                           : column.first_bin - bins.First(group).first_bin;
}

// `rows` is followed by kAhead valid rows more.
template <class Pair>
struct Work {
  std::span<const uint32_t> rows;
  const Pair* pairs;
  tree::Cells cells;
};

template <class Pair, class AddRow>
void ForEachTileRow(const Work<Pair> work, const uint8_t* tile, int64_t stride, AddRow add_row) {
  for (const uint32_t& row : work.rows) {
    const uint32_t ahead = (&row)[kAhead];
    __builtin_prefetch(tile + ahead * stride);
    __builtin_prefetch(work.pairs + ahead);
    add_row(tile + row * stride, Term(work.pairs[row]));
  }
}

// With the width fixed, each cell is a load and an addition at a constant offset.
template <int kColumns, class Pair, class Sum>
void AddWholeTile(Work<Pair> work, const uint8_t* tile, int64_t stride, Sum* sums) {
  ForEachTileRow(work, tile, stride, [=](const uint8_t* cells, const Sum term) {
#pragma GCC unroll 32
    for (int place = 0; place < kColumns; ++place)
      sums[place * kColumnPitch + cells[place]] += term;
  });
}

template <class Cell, class Pair, class Sum>
void AddSomeOfTile(Work<Pair> work, const Bins& bins, const GroupColumns& columns, Sum* sums) {
  std::array<std::pair<int64_t, Sum*>, tree::kByteTileColumns> targets;
  const size_t count = columns.wanted.size();
  for (size_t at = 0; at < count; ++at) {
    const int32_t index = columns.wanted[at];
    targets[at] = {index - columns.group.first_column, sums + Place(bins, columns.group, index)};
  }
  const BinnedColumn& first = bins.First(columns.group);
  ForEachTileRow(work, work.cells.tiles + first.offset, first.stride,
                 [&](const uint8_t* cells, const Sum term) {
#pragma GCC unroll 4
                   for (const auto& [place, column] : std::span(targets.data(), count)) {
                     column[reinterpret_cast<const Cell*>(cells)[place]] += term;
                   }
                 });
}

template <class Pair, class Sum>
void AddSparse(Work<Pair> work, int64_t first_bin, Sum* sums) {
  const tree::Cells cells = work.cells;
  for (const uint32_t& row : work.rows) {
    __builtin_prefetch(cells.row_starts + (&row)[kAhead]);
    __builtin_prefetch(work.pairs + (&row)[kAhead]);
    const int64_t* soon = cells.row_starts + (&row)[kAhead / 3];
    for (int64_t at = soon[0]; at < soon[1] + 15; at += 16) __builtin_prefetch(cells.entries + at);
    const Sum term = Term(work.pairs[row]);
    const int64_t end = cells.row_starts[row + 1];
    for (int64_t at = cells.row_starts[row]; at < end; ++at) {
      sums[cells.entries[at] - first_bin] += term;
    }
  }
}

// The unwanted columns may be summed too, where that is quicker; they are never cleared or read.
template <class Pair, class Sum>
void Add(Work<Pair> work, const Bins& bins, const GroupColumns& columns, std::vector<Sum>& sums) {
  constexpr auto kWholeTile = []<size_t... kPairs>(std::index_sequence<kPairs...>) {
    return std::array{&AddWholeTile<2 * (kPairs + 1), Pair, Sum>...};
  }(std::make_index_sequence<tree::kByteTileColumns / 2>());

  const tree::Group& group = columns.group;
  const int32_t last = group.first_column + group.columns - 1;
  const size_t size = Place(bins, group, last) + bins.columns[last].bins + kColumnPitch;
  if (sums.size() < size) sums.resize(size);
  for (const int32_t index : columns.wanted) {
    std::fill_n(&sums[Place(bins, group, index)], bins.columns[index].bins, Sum{});
  }

  const BinnedColumn& first = bins.First(group);
  if (first.storage == Storage::kSparse) {
    AddSparse(work, first.first_bin, sums.data());
  } else if (first.storage == Storage::kShorts) {
    AddSomeOfTile<uint16_t>(work, bins, columns, sums.data());
  } else if (std::ssize(columns.wanted) < group.columns) {
    AddSomeOfTile<uint8_t>(work, bins, columns, sums.data());
  } else {
    kWholeTile[(group.columns - 1) / 2](work, work.cells.tiles + first.offset, first.stride,
                                        sums.data());
  }
}

template <class Sum>
GRAFT_VECTORISED void Move(const Bins& bins, const GroupColumns& columns, const Sum* sums, bool add,
                           Sums* histogram) {
  for (const int32_t index : columns.wanted) {
    const Sum* from = sums + Place(bins, columns.group, index);
    Sums* to = histogram + bins.columns[index].first_bin;
    const int32_t count = bins.columns[index].bins;
    for (int32_t bin = 0; bin < count; ++bin) {
      const Sums sum = Unpack(from[bin]);
      to[bin].g = sum.g + (add ? to[bin].g : 0);
      to[bin].h = sum.h + (add ? to[bin].h : 0);
    }
  }
}

// One list, so that prefetching runs on from strip to strip.
GRAFT_VECTORISED void ListRows(const RowPartition& partition, const tree::CellPage& page,
                               int32_t node, int64_t skip, int64_t count, uint32_t* rows) {
  for (int64_t strip = partition.FirstStrip(page.index); count > 0; ++strip) {
    auto [base, offsets] = partition.SampledRows(node, strip);
    base -= page.first_row;
    const int64_t skipped = std::min(skip, std::ssize(offsets));
    offsets = offsets.subspan(skipped, std::min(count, std::ssize(offsets) - skipped));
    for (const uint16_t offset : offsets) *rows++ = static_cast<uint32_t>(base) + offset;
    skip -= skipped;
    count -= std::ssize(offsets);
  }
  std::fill_n(rows, kAhead, 0);
}

}  // namespace

void Accumulator::Take(const RowPartition& partition, const tree::CellPage& page, int32_t node,
                       int64_t begin, int64_t end) {
  rows_.resize(tree::kNarrowRows + kAhead);
  count_ = end - begin;
  page_ = page;
  ListRows(partition, page, node, begin, end - begin, rows_.data());
}

void Accumulator::Sum(const tree::Gradients& gradients, const GroupColumns& columns) {
  const std::span<const uint32_t> rows(rows_.data(), count_);
  narrow_ = gradients.narrow != nullptr;
  if (narrow_) {
    Add(Work<tree::Narrow>{rows, gradients.narrow + page_.first_row, page_.cells}, *bins_, columns,
        packed_);
  } else {
    Add(Work<Sums>{rows, gradients.wide + page_.first_row, page_.cells}, *bins_, columns, wide_);
  }
}

void Accumulator::Flush(const GroupColumns& columns, bool add, Sums* histogram) const {
  if (narrow_) {
    Move(*bins_, columns, packed_.data(), add, histogram);
  } else {
    Move(*bins_, columns, wide_.data(), add, histogram);
  }
}

}  // namespace graft::cpu
