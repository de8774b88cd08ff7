// Tries every split of one node on one feature.
#pragma once

#include <cstdint>
#include <functional>
#include <tuple>
#include <vector>

#include "oracle/task.h"
#include "tree/gain.h"

namespace graft::oracle {

struct Split {
  double score = 0;
  int32_t feature = 0;
  int32_t bin = 0;  // of a number, the first on the right; else the last category to be put there
  bool heavy_end = false;
  bool missing_left = false;
  std::vector<int32_t> categories = {};  // those on the right

  // The lowest is the best.
  auto Rank() const { return std::tuple(-score, feature, bin, heavy_end, missing_left); }
};

// One output's sums, for one node and feature.
struct Histogram {
  std::vector<tree::Sums> bins;
  tree::Sums missing;
  tree::Target node;
};

// With one output and no constraints, a score is that of the children, and else it is their gain.
bool IsPlain(const Task& task);

// Which way the children of this split must be ordered, if any.
int DirectionOf(const Task& task, const Split& split);

// Offers each split on this feature that has a score.
using Offer = std::function<void(const Split&)>;
void Search(const Task& task, const tree::Penalties& penalties, int32_t feature,
            const std::vector<Histogram>& outputs, const Offer& offer);

}  // namespace graft::oracle
