// A forest laid out for walking, as every device's predictor loads it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graft/predictor.h"
#include "tree/walk.h"

namespace graft::tree {

// A split by number, or by the categories that go right.
struct FlatSplit {
  uint32_t slot;
  uint32_t jump;
  bool missing_left;
  float threshold;              // a value goes right if it is at least this; none does if it is NaN
  std::vector<uint32_t> codes;  // rising
};

struct FlatForest {
  FlatForest() = default;
  explicit FlatForest(const Forest& forest);

  int32_t slots() const { return static_cast<int32_t>(columns.size()); }
  int32_t outputs() const { return static_cast<int32_t>(start_margins.size()); }
  int32_t trees() const { return static_cast<int32_t>(roots.size()) - 1; }
  int32_t groups() const { return static_cast<int32_t>(first_trees.size()) - 1; }
  bool has_vectors() const { return !leaf_vectors.empty(); }
  // Whether every split is of the kind Node::kNumber.
  bool plain() const { return large_splits.empty() && categories.empty(); }

  std::span<const Node> Nodes(int32_t tree) const {
    return {nodes.data() + roots[tree], nodes.data() + roots[tree + 1]};
  }
  FlatSplit Unpack(Node node) const;
  ForestView View() const;
  // Each throws unless the page and the results have the shapes that the forest needs.
  void CheckShapes(const Prediction& prediction) const;
  void CheckShapes(const Explanation& explanation) const;

  std::vector<Node> nodes;  // each tree's, breadth first
  std::vector<LargeSplit> large_splits;
  std::vector<uint32_t> categories;  // bit sets and lists
  // Trees are grouped by output, and keep their order within each. If any has vector leaves, there
  // is one group, and every leaf has a value for every output.
  std::vector<uint32_t> roots = {0};       // each tree's first node, and the end
  std::vector<int32_t> first_trees = {0};  // where each group's trees start, and the end
  std::vector<int32_t> columns;            // the column of each slot, rising
  std::vector<float> start_margins;        // one an output
  std::vector<float> leaf_vectors;         // see ForestView::LeafVector
  Link link = Link::kIdentity;

  // Only explanations read these.
  std::vector<int32_t> model_trees;  // the number that each tree was given under
  std::vector<int32_t> model_nodes;  // and each node, within its tree
  std::vector<float> covers;         // one a node
};

}  // namespace graft::tree
