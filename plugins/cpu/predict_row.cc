#include "cpu/predict_row.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <span>
#include <vector>

#include "cpu/predict_block.h"
#include "graft/page_view.h"
#include "graft/sdk/launch.h"

namespace graft::cpu {
namespace {

using tree::FlatForest;
using Node = RowForest::Node;

constexpr int32_t kTogether = 12;

// Only a missing value may reach a threshold of infinity.
GRAFT_VECTORISED void Clamp(float* first, float* second, size_t count) {
  using Limits = std::numeric_limits<float>;
  GRAFT_INDEPENDENT_STEPS
  for (size_t slot = 0; slot < count; ++slot) {
    const float value = first[slot] > Limits::max() ? Limits::max() : first[slot];
    first[slot] = value;
    second[slot] = IsMissing(value) ? Limits::infinity() : value;
  }
}

void WriteCells(std::span<const int32_t> columns, const RowForest& forest, const PageView& page,
                int64_t row, float* cells) {
  const RowView given = page.Row(row);
  if (page.dense()) {
    std::ranges::transform(columns, cells, [&](int32_t column) { return given.value(column); });
  } else {
    std::fill_n(cells, columns.size(), page.absent());
    for (int32_t entry = 0; entry < given.size; ++entry) {
      const size_t column = std::min<size_t>(given.column(entry), forest.slots.size() - 1);
      cells[forest.slots[column]] = given.value(entry);
    }
  }
  cells[columns.size()] = kMissing;
  Clamp(cells, cells + forest.plane, forest.plane);
  for (float* place = cells + forest.first_place(); const auto& column : forest.categoricals) {
    *place++ = std::bit_cast<float>(column.PlaceOf(cells[column.slot]));
  }
}

// Past the last tree, the walks repeat it. With kSets, each step makes both kinds of test, which
// costs less than guessing which it needs.
template <bool kSets>
void FindLeaves(std::span<const uint32_t> roots, const RowForest& forest, const float* cells,
                float* leaves) {
  const auto side = [&, sets = forest.sets.data()](const Node& node) -> uint32_t {
    const uint32_t by_number = cells[node.cell] >= std::bit_cast<float>(node.payload) ? 1 : 0;
    if (!kSets) return by_number;
    const uint32_t if_set = -static_cast<uint32_t>(node.cell >= forest.first_place());
    const uint32_t bit = (node.payload + std::bit_cast<uint32_t>(cells[node.cell])) & if_set;
    return (by_number & ~if_set) | (sets[bit / 32] >> bit % 32 & 1);
  };
  for (size_t first = 0; first < roots.size(); first += kTogether) {
    std::array<const Node*, kTogether> nodes{};
    for (int32_t at = 0; at < kTogether; ++at) {
      nodes[at] = &forest.nodes[roots[std::min(first + at, roots.size() - 1)]];
    }
    for (uint16_t jumps = 1; jumps != 0;) {
      jumps = 0;
#pragma GCC unroll 16
      for (const Node*& node : nodes) {
        node += node->jump + side(*node);
        jumps |= node->jump;
      }
    }
    for (const Node* node : nodes) *leaves++ = std::bit_cast<float>(node->payload);
  }
}

}  // namespace

void PredictByRow(const FlatForest& forest, const RowForest& laid_out, const Prediction& prediction,
                  int64_t begin, int64_t end) {
  thread_local std::vector<float> cells;
  thread_local std::vector<float> leaves;
  cells.resize(laid_out.first_place() + laid_out.categoricals.size());
  leaves.resize(forest.trees() + kTogether);
  const auto find_leaves = laid_out.categoricals.empty() ? FindLeaves<false> : FindLeaves<true>;
  const PageView page(prediction.page);
  for (int64_t row = begin; row < end; ++row) {
    WriteCells(forest.columns, laid_out, page, row, cells.data());
    find_leaves(std::span(forest.roots).first(forest.trees()), laid_out, cells.data(),
                leaves.data());
    SumTrees(forest, prediction, row, row + 1,
             [found = leaves.data()](int32_t tree, float* sums) { sums[0] += found[tree]; });
  }
}

}  // namespace graft::cpu
