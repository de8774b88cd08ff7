// The growth driver: decides, for every device, which nodes of one tree split and in what order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tree/backend.h"
#include "tree/histogram_pool.h"

namespace graft::tree {

// The result is that of splitting one node at a time, in the policy's order. But a device wants
// many nodes at once, so the driver expands nodes ahead of their turn. Under `max_leaves` the turn
// of some never comes, and they stay out of the tree. A symmetric tree's turns come by levels.
class Grower {
 public:
  Grower(Backend& backend, HistogramPool& pool, const GrowthOptions& options,
         const Constraints& constraints, const TreePlan& plan, ColumnSampler& sampler);

  // The nodes that split, in the order of their turns.
  std::vector<int32_t> Grow();

  // Those turns without the ones that gain less than `gamma` and lead to none that gains more.
  std::vector<int32_t> Prune(std::vector<int32_t> turns, double gamma) const;

  const Nodes& nodes() const { return nodes_; }

 private:
  int64_t LevelsToSearch(int32_t depth) const;
  int64_t HistogramsNeeded() const;
  void AddNode(int32_t parent, uint64_t path, std::vector<Target> targets);
  void AddChildren(int32_t parent);
  void Divide(std::span<const int32_t> parents);
  std::vector<int32_t> GrowByLevel();
  std::vector<int32_t> GrowByNode();
  double GainOf(const GrowingNode& node) const;
  void Judge(int32_t index, double parent_promise);
  void Expand(std::span<const int32_t> parents);
  void ExpandAll();
  void ExpandAhead(int32_t next, int64_t turns_left);

  struct Prospect {
    bool taken = false;   // whether it has had its turn
    double gain = 0;      // 0 unless its split is worth making
    double priority = 0;  // of the nodes in the tree so far, the highest goes next
    double promise = 0;  // the least priority from the root to here; turns come in about this order

    bool splits() const { return gain > 0; }
  };

  Backend& backend_;
  HistogramPool& pool_;
  const GrowthOptions& options_;
  const Constraints& constraints_;
  const TreePlan& plan_;
  const Penalties& penalties_;
  ColumnSampler& sampler_;
  Nodes nodes_;
  std::vector<Prospect> prospects_;  // one a node
};

}  // namespace graft::tree
