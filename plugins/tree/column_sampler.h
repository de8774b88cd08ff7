// Chooses the columns that each tree, level and node may split on.
#pragma once

#include <cstdint>
#include <vector>

#include "tree/options.h"
#include "tree/random.h"

namespace graft::tree {

// The features of one node. It is small enough to pass to a kernel, as a list would not be.
struct ColumnFilter {
  Subset tree;
  Subset level;
  Subset node;

  GRAFT_HD bool InTree(int32_t feature) const { return tree.whole() || tree.Has(feature); }
  // For a feature that is in the tree.
  GRAFT_HD bool InNode(int32_t feature) const {
    return (level.whole() || level.Has(feature)) && (node.whole() || node.Has(feature));
  }
};

// For one tree. Each stage keeps its share, rounded down but at least one, of the stage before:
// those with the lowest draws.
class ColumnSampler {
 public:
  ColumnSampler(const GrowthOptions& options, int32_t features, uint64_t tree_key);

  ColumnFilter For(int32_t depth, uint64_t path);

 private:
  struct Stage {
    Subset subset;
    std::vector<int32_t> features;
  };

  static Stage Thin(std::vector<int32_t> features, double share, uint64_t key);

  const GrowthOptions& options_;
  uint64_t key_;
  Stage tree_;
  std::vector<Stage> levels_;
};

}  // namespace graft::tree
