// What the growth driver asks of a device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tree/column_sampler.h"
#include "tree/gradients.h"
#include "tree/search.h"

namespace graft::tree {

// A node while its tree grows. Nodes are numbered as they are made, so children follow parents.
struct GrowingNode {
  int32_t depth = 0;
  uint64_t path = 0;  // names its place in the tree, whatever its number
  Sums total;
  bool open = false;  // whether it might split, and so is searched
  ColumnFilter filter;
  Sums* histogram = nullptr;  // Bins::stored_bins sums, in the device's memory

  // The search's result.
  Split split;
  std::vector<uint32_t> left_bins;

  int32_t left = -1;  // once expanded. The right child follows it
};

using Nodes = std::vector<GrowingNode>;

// For each tree: 1. Start. 2. Expand, any number of times. 3. SumLeaves. 4. Advance.
class Backend {
 public:
  virtual ~Backend() = default;

  // How much memory the histograms of one call to Expand should take.
  virtual int64_t BatchBytes() const = 0;

  // Puts every row in the root, and searches that if it is open.
  virtual void Start(const Gradients& gradients, const SearchRules& rules, GrowingNode& root) = 0;

  // Divides each parent's rows, and searches the open children. If either child is open, the left
  // holds the parent's histogram and the right a spare one; the two may trade.
  virtual void Expand(Nodes& nodes, std::span<const int32_t> parents) = 0;

  // For each node with no children, the sum of Gradients::ForLeaf over its sampled rows; else zero.
  virtual std::vector<Sums> SumLeaves(const Nodes& nodes) = 0;

  // Adds to each row's margin, sampled or not, the value of the childless node that it is in.
  virtual void Advance(const Nodes& nodes, std::span<const float> values, float* margins) = 0;
};

}  // namespace graft::tree
