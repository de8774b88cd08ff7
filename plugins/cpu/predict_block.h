// What the CPU's two ways of predicting share: a block of rows, from start margins to link.
#pragma once

#include <array>
#include <cstdint>

#include "graft/sdk/link.h"
#include "tree/forest.h"

namespace graft::cpu {

inline constexpr int32_t kBlockRows = 512;

// `add_tree(tree, sums)` adds one tree's leaves to a sum for each row. There are kBlockRows sums,
// however short the block.
template <class AddTree>
void SumTrees(const tree::FlatForest& forest, const Prediction& prediction, int64_t begin,
              int64_t end, const AddTree& add_tree) {
  const View<float> margins = prediction.margins;
  alignas(64) std::array<float, kBlockRows> sums{};
  for (int32_t output = 0; output < forest.outputs(); ++output) {
    const float start = forest.start_margins[output];
    for (int64_t row = begin; row < end; ++row) {
      sums[row - begin] = prediction.accumulate ? margins(row, output) : start;
    }
    for (int32_t tree = forest.first_trees[output]; tree < forest.first_trees[output + 1]; ++tree) {
      add_tree(tree, sums.data());
    }
    for (int64_t row = begin; row < end; ++row) margins(row, output) = sums[row - begin];
  }
  if (!prediction.apply_link) return;
  for (int64_t row = begin; row < end; ++row) ApplyLink(forest.link, margins, row);
}

}  // namespace graft::cpu
