// Chooses the columns that each tree, level and node may split on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tree/constraints.h"
#include "tree/options.h"

namespace graft::tree {

// A bit for each feature. If empty, it leaves none out.
using FeatureSet = std::vector<uint32_t>;

inline const uint32_t* BitsOf(const FeatureSet& set) { return set.empty() ? nullptr : set.data(); }

// For one tree. Each stage keeps its share, rounded down but at least one, of the stage before.
class ColumnSampler {
 public:
  ColumnSampler(const GrowthOptions& options, const Constraints& constraints, uint64_t tree_key);

  const FeatureSet& OfTree() const { return tree_set_; }
  // Those of the tree's that a node may use. `above` are the features that its ancestors split on.
  FeatureSet OfNode(uint64_t path, std::span<const int32_t> above);
  // If not, that gives every node all of them.
  bool ChoosesByNode() const;

 private:
  bool SamplesByNode() const;
  std::vector<int32_t> Thin(std::vector<int32_t> features, double share, uint64_t key) const;
  FeatureSet AsSet(std::span<const int32_t> features) const;

  const GrowthOptions& options_;
  const Constraints& constraints_;
  uint64_t key_;
  std::vector<int32_t> tree_;
  FeatureSet tree_set_;
  std::vector<std::vector<int32_t>> levels_;
};

}  // namespace graft::tree
