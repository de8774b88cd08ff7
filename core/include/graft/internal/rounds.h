// A model's trees, by round.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "graft/model.h"

namespace graft {

// How many trees of a round add to each output.
inline int64_t ParallelTrees(const Model& model) {
  if (model.rounds() == 0) return 1;
  const std::span round(model.trees.data(), model.round_offsets[1]);
  return std::max<int64_t>(std::ranges::count(round, 0, &Tree::output), 1);
}

// Drops the trees of any later ones, and their weights.
inline void KeepRounds(Model& model, int64_t rounds) {
  model.round_offsets.resize(rounds + 1);
  model.trees.resize(model.round_offsets.back());
  if (!model.tree_weights.empty()) model.tree_weights.resize(model.trees.size());
}

}  // namespace graft
