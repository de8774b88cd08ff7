// The search for a symmetric tree: one condition for many nodes, on any device.
#pragma once

#include <cstdint>
#include <span>

#include "graft/buffer.h"
#include "tree/backend.h"

namespace graft::tree {

class LevelSearch {
 public:
  // A node, as the device reads it.
  struct Member {
    Sums* histogram;
    int64_t features;  // where its set starts, among the level's words; -1 if it has none
    Hurdle hurdle;
  };

  struct Best {
    Split split;
    GRAFT_HD void Merge(const Best& other) { split.KeepBetter(other.split); }
  };

  LevelSearch(Context context, const Bins& bins);

  // As Backend::SearchLevel. Waits for the device.
  Split Search(const TreePlan& plan, Nodes& nodes, std::span<const int32_t> level);

 private:
  void Apply(const Split& condition, Nodes& nodes, std::span<const int32_t> level) const;

  Context context_;
  const Bins& bins_;
  Buffer<Member> members_;
  Buffer<Target> targets_;    // members x outputs
  Buffer<uint32_t> words_;    // the tree's set of features, and then the members'
  Buffer<Best> candidates_;   // one for each run of bins
  Buffer<double> scores_;     // each member's, under the best
  Buffer<Sums> left_totals_;  // members x outputs, likewise
};

}  // namespace graft::tree
