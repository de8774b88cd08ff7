#include "tree/ranks/row_router.h"

#include <vector>

#include "tree/device_loops.h"

namespace graft::tree {
namespace {

constexpr int64_t kWordRows = 64;

struct Step {
  const RowRouter::Turn* turns;
  const uint32_t* left_bins;
  const BinnedColumn* columns;
  uint64_t* went_left;
  int32_t* node_of_row;
};

void MarkLeftRows(Context context, const CellPage page, Step step) {
  const int64_t first_word = page.first_row / kWordRows;
  const int64_t end_row = page.first_row + page.rows;
  const auto mark = [=] GRAFT_HD(int64_t item) {
    const int64_t first = (first_word + item) * kWordRows;
    uint64_t bits = 0;
    for (int64_t row = Max(first, page.first_row); row < Min(first + kWordRows, end_row); ++row) {
      const RowRouter::Turn turn = step.turns[step.node_of_row[row]];
      if (turn.column < 0) continue;
      const int32_t bin = page.cells.Bin(step.columns[turn.column], row - page.first_row);
      bits |= static_cast<uint64_t>(HasBit(step.left_bins + turn.left_bins, bin)) << (row - first);
    }
    step.went_left[first_word + item] |= bits;
  };
  ForEach(context, CeilDiv(end_row, kWordRows) - first_word, mark, kWordRows);
}

void MoveRows(Context context, int64_t rows, Step step) {
  const RowPaths paths{step.went_left, step.node_of_row};
  ForEach(context, rows, [=] GRAFT_HD(int64_t row) {
    const int32_t left = step.turns[step.node_of_row[row]].left;
    if (left >= 0) step.node_of_row[row] = left + (paths.WentLeft(row) ? 0 : 1);
  });
}

}  // namespace

RowRouter::RowRouter(Context context, const Bins& bins)
    : context_(context),
      bins_(bins),
      reader_(context, bins),
      went_left_(context, CeilDiv(bins.rows, kWordRows)),
      node_of_row_(context, bins.rows),
      turns_(context),
      left_bins_(context) {}

void RowRouter::Start() { Fill(context_, node_of_row_.data(), bins_.rows, 0); }

void RowRouter::Divide(const Nodes& nodes, std::span<const int32_t> parents) {
  std::vector<Turn> turns(nodes.size());
  std::vector<uint32_t> left_bins;
  for (const int32_t index : parents) {
    const GrowingNode& node = nodes[index];
    turns[index] = {node.left, node.split.column, static_cast<int32_t>(left_bins.size())};
    left_bins.insert(left_bins.end(), node.left_bins.begin(), node.left_bins.end());
  }
  turns_.Upload(turns);
  left_bins_.Upload(left_bins);
  const Step step{turns_.data(), left_bins_.data(), bins_.device_columns.data(), went_left_.data(),
                  node_of_row_.data()};
  Fill(context_, went_left_.data(), went_left_.size(), uint64_t{0});
  if (!left_bins.empty()) {
    for (const int64_t index : reader_.NextPass())
      MarkLeftRows(context_, reader_.Read(index), step);
  }
  // No two ranks mark the same row, so a sum is a union.
  context_.SumOverRanks(went_left_.data(), went_left_.size(), context_.device());
  MoveRows(context_, bins_.rows, step);
}

}  // namespace graft::tree
