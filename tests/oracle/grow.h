// Grows one tree, a node at a time, with each node's sums taken afresh from its own rows.
#pragma once

#include <cstdint>
#include <span>

#include "graft/tree.h"
#include "oracle/cuts.h"
#include "tree/options.h"

namespace graft::oracle {

// One output in one round. The arrays have an item a row.
struct Task {
  std::span<const BinnedFeature> features;
  tree::GrowthOptions options;
  uint64_t key = 0;
  std::span<const float> gradients;
  std::span<const float> hessians;
  std::span<float> margins;
};

// Whether the search adds up wide sums.
bool IsWide(const Task& task);

// Also adds the tree to the margins.
Tree Grow(const Task& task);

}  // namespace graft::oracle
