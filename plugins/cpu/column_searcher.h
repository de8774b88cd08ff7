// One thread's search of some columns of two siblings, once the rows of one are summed.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/backend.h"

namespace graft::cpu {

// Two children, one summed from its rows and the other by subtraction; or the root alone.
struct Siblings {
  int32_t parent = -1;
  int32_t built = 0;
  int32_t other = -1;

  int count() const { return other < 0 ? 1 : 2; }
  int32_t operator[](int side) const { return side == 0 ? built : other; }
};

struct Finding {
  tree::Split best;
  // The sparse columns with enough weight outside their default bin to make a child. No other can
  // split the node or any below it, so a deep node skips most of a wide matrix.
  std::vector<int32_t> live;
};
using Findings = std::array<Finding, 2>;

class ColumnSearcher {
 public:
  explicit ColumnSearcher(const tree::Bins& bins) : bins_(&bins) {}

  // It completes both histograms first.
  Findings Search(const tree::TreePlan& plan, std::span<const tree::GrowingNode> nodes,
                  Siblings siblings, std::span<const int32_t> columns);

 private:
  template <bool kPlain>
  void SearchColumn(const tree::TreePlan& plan, const tree::GrowingNode& node, int32_t index,
                    tree::Split& best);

  const tree::Bins* bins_;
  std::vector<uint64_t> category_keys_;
  std::vector<tree::Tally> tallies_;
};

// Gives a node the left bins and totals of its split, if it has one.
void SetLeftSide(const tree::Bins& bins, const tree::SearchRules& rules, tree::GrowingNode& node);

}  // namespace graft::cpu
