// What the CPU's ways of predicting share: a block of rows, from start margins to link.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "graft/sdk/link.h"
#include "tree/forest.h"

namespace graft::cpu {

inline constexpr int32_t kBlockRows = 512;
inline constexpr int32_t kVectorTrees = 16;  // whose leaves are added in one pass over the margins

// Adds the vector leaves of `count` trees from `first` on. `numbers` is trees x kBlockRows.
void AddLeafVectors(const tree::ForestView& forest, int32_t first, int32_t count,
                    const float* numbers, View<float> margins);

// Adding a tree to zeros gives its leaves' numbers, by which their vectors are then found.
template <class AddTree>
void SumVectorTrees(const tree::FlatForest& forest, bool accumulate, View<float> margins,
                    const AddTree& add_tree) {
  for (int64_t row = 0; row < margins.rows() && !accumulate; ++row) {
    for (int32_t k = 0; k < forest.outputs(); ++k) margins(row, k) = forest.start_margins[k];
  }
  alignas(64) std::array<float, kVectorTrees * kBlockRows> numbers{};
  for (int32_t first = 0; first < forest.trees(); first += kVectorTrees) {
    const int32_t count = std::min(kVectorTrees, forest.trees() - first);
    for (int32_t k = 0; k < count; ++k) {
      std::fill_n(&numbers[k * kBlockRows], margins.rows(), 0.0F);
      add_tree(first + k, &numbers[k * kBlockRows]);
    }
    AddLeafVectors(forest.View(), first, count, numbers.data(), margins);
  }
}

template <class AddTree>
void SumScalarTrees(const tree::FlatForest& forest, bool accumulate, View<float> margins,
                    const AddTree& add_tree) {
  alignas(64) std::array<float, kBlockRows> sums{};
  for (int32_t output = 0; output < forest.outputs(); ++output) {
    const float start = forest.start_margins[output];
    for (int64_t row = 0; row < margins.rows(); ++row) {
      sums[row] = accumulate ? margins(row, output) : start;
    }
    for (int32_t tree = forest.first_trees[output]; tree < forest.first_trees[output + 1]; ++tree) {
      add_tree(tree, sums.data());
    }
    for (int64_t row = 0; row < margins.rows(); ++row) margins(row, output) = sums[row];
  }
}

// `add_tree(tree, sums)` adds one tree's leaves to a sum for each row. There are kBlockRows sums,
// however short the block.
template <class AddTree>
void SumTrees(const tree::FlatForest& forest, const Prediction& prediction, int64_t begin,
              int64_t end, const AddTree& add_tree) {
  const View<float> margins = prediction.margins.Rows(begin, end - begin);
  if (forest.has_vectors()) {
    SumVectorTrees(forest, prediction.accumulate, margins, add_tree);
  } else {
    SumScalarTrees(forest, prediction.accumulate, margins, add_tree);
  }
  if (!prediction.apply_link) return;
  for (int64_t row = 0; row < margins.rows(); ++row) ApplyLink(forest.link, margins, row);
}

}  // namespace graft::cpu
