// What the growth driver asks of a device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graft/tree.h"
#include "tree/column_sampler.h"
#include "tree/gradients.h"
#include "tree/search.h"

namespace graft::tree {

// A node while its tree grows. Nodes are numbered as they are made, so children follow parents.
struct GrowingNode {
  int32_t parent = -1;
  int32_t depth = 0;
  uint64_t path = 0;            // names its place in the tree, whatever its number
  std::vector<Target> targets;  // one for each of the tree's outputs
  bool open = false;            // whether it might split, and so is searched
  FeatureSet features;          // of the tree's, those that it may split on
  Sums* histogram = nullptr;    // a plane for each target, in the device's memory

  // The search's result.
  Split split;
  std::vector<Sums> left_totals;  // one a target
  std::vector<uint32_t> left_bins;

  int32_t left = -1;  // once expanded. The right child follows it
};

using Nodes = std::vector<GrowingNode>;

// How far each row has come down the tree, in the device's memory.
struct RowPaths {
  const uint64_t* went_left;  // a bit a row: at its latest split
  const int32_t* node_of_row;

  GRAFT_HD bool WentLeft(int64_t row) const { return (went_left[row >> 6] >> (row & 63) & 1) != 0; }
};

// All that is settled before a tree's first split. It lasts until the tree is done.
struct TreePlan {
  std::span<const Gradients> gradients;  // one a target. They share a sample and a search scale
  SearchRules rules;
  double gamma = 0;  // in the units of a score
  // If set, splits come from SearchLevel. Start and Expand search nothing, and leave each
  // open node's histogram whole.
  bool symmetric = false;
  FeatureSet features;
  int32_t first_feature = 0;  // the number, among every rank's columns, of this rank's first
  // If set, the splits are not all on this rank's columns, and rows go by this instead.
  const RowPaths* paths = nullptr;
};

// For each tree: 1. Start. 2. Expand and SearchLevel, any number of times. 3. SumLeaves, for each
// target in order. 4. Advance, for each target.
class Backend {
 public:
  virtual ~Backend() = default;

  // The sums in one plane of a histogram.
  virtual int64_t HistogramBins() const = 0;
  // How much memory the histograms of one call to Expand should take.
  virtual int64_t BatchBytes() const = 0;
  virtual Paging paging() const { return {}; }

  // Puts every row in the root, and searches that if it is open.
  virtual void Start(const TreePlan& plan, GrowingNode& root) = 0;

  // Divides each parent's rows, and searches the open children. If either child is open, the left
  // holds the parent's histogram and the right a spare one; the two may trade.
  virtual void Expand(Nodes& nodes, std::span<const int32_t> parents) = 0;

  // Finds the one condition that gains most over these open nodes, and returns it with that gain as
  // its score. It becomes the split of each node whose Hurdle it clears, and the others have none.
  virtual Split SearchLevel(const TreePlan& plan, Nodes& nodes, std::span<const int32_t> level) = 0;

  // For each node with no children, the sum of Gradients::ForLeaf over this rank's sampled rows in
  // it; else zero.
  virtual std::vector<Sums> SumLeaves(const Nodes& nodes, int32_t target) = 0;

  // Adds to each row's margin, sampled or not, the value of the childless node that it is in.
  virtual void Advance(const Nodes& nodes, std::span<const float> values, float* margins) = 0;

  // Gives the tree's last node the threshold or the categories of this one's split.
  virtual void WriteCondition(const GrowingNode& node, Tree& tree) const = 0;
};

}  // namespace graft::tree
