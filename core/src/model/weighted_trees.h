#pragma once

#include <cstdint>
#include <vector>

#include "graft/model.h"

namespace graft {

// The tree as a predictor takes it: with its weight in its values.
inline Tree WeightedTree(const Model& model, int64_t index) {
  Tree tree = model.trees[index];
  if (!model.tree_weights.empty()) {
    for (float& value : tree.values) value *= model.tree_weights[index];
  }
  return tree;
}

inline std::vector<Tree> WeightedTrees(const Model& model) {
  std::vector<Tree> trees;
  trees.reserve(model.trees.size());
  for (int64_t index = 0; index < std::ssize(model.trees); ++index) {
    trees.push_back(WeightedTree(model, index));
  }
  return trees;
}

}  // namespace graft
