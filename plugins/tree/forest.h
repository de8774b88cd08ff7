// A forest laid out for walking, as every device's predictor loads it.
#pragma once

#include <cstdint>
#include <vector>

#include "graft/predictor.h"
#include "tree/walk.h"

namespace graft::tree {

// A value goes right if it is at least this. Minus infinity counts as the smallest float, so a
// threshold of that float drops to minus infinity, and no cell need be clamped.
float ThresholdOf(const Tree& tree, int32_t node);

struct FlatForest {
  // A leaf of -0, which changes no sum. A thread with no tree to walk takes this one.
  static constexpr uint32_t kIdleRoot = 0;

  FlatForest() = default;
  explicit FlatForest(const Forest& forest);

  int32_t slots() const { return static_cast<int32_t>(columns.size()); }
  int32_t outputs() const { return static_cast<int32_t>(start_margins.size()); }
  int32_t trees() const { return static_cast<int32_t>(roots.size()); }
  // Whether every split is of the kind Node::kNumber.
  bool plain() const { return large_splits.empty() && categories.empty(); }
  // The column must be one of `columns`.
  int32_t SlotOf(int32_t column) const;

  ForestView View() const;
  // Throws unless the page and the margins have the shapes that the forest needs.
  void CheckShapes(const Prediction& prediction) const;

  std::vector<Node> nodes;  // each tree's, breadth first
  std::vector<LargeSplit> large_splits;
  std::vector<uint32_t> categories;  // bit sets and lists
  // Trees are grouped by output, and keep their order within each. A tree with vector leaves is
  // here once for each output that it adds to.
  std::vector<uint32_t> roots;       // each tree's first node
  std::vector<int32_t> first_trees;  // where each output's trees start, and the end
  std::vector<int32_t> columns;      // the column of each slot, rising
  std::vector<float> start_margins;  // one an output
  Link link = Link::kIdentity;
};

}  // namespace graft::tree
