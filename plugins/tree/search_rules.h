// What a search needs to know beside the histograms.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "tree/split.h"

namespace graft::tree {

struct SearchRules {
  Penalties penalties;
  int32_t max_cat_to_onehot = 0;
  int32_t max_cat_threshold = 0;
  int32_t targets = 1;  // the outputs that share the tree
  int64_t plane = 0;    // A node has a histogram for each, and they lie this far apart.
  const int8_t* directions = nullptr;  // Constraints', in the device's memory

  // The usual case, for which there are quicker ways.
  GRAFT_HD bool plain() const { return targets == 1 && directions == nullptr; }

  GRAFT_HD int Direction(int32_t feature) const {
    return directions != nullptr ? directions[feature] : 0;
  }

  // A constraint puts even categories in order: that of their codes.
  GRAFT_HD bool Ordered(const BinnedColumn& column) const {
    return !column.categorical || Direction(column.feature) != 0;
  }
  GRAFT_HD bool Partitions(const BinnedColumn& column) const {
    return !Ordered(column) && column.value_bins() >= max_cat_to_onehot;
  }
};

// The direction that binds a split at this bin of a constrained column. At bin 0 only missing
// values go left, and they have no place in the order.
GRAFT_HD inline int DirectionAt(int32_t bin, int direction) { return bin == 0 ? 0 : direction; }

// One split, over the outputs so far, where the rules are not plain.
struct Tally {
  double gain = 0;
  double left_h = 0;
  double right_h = 0;

  GRAFT_HD void Add(const Penalties& penalties, const Target& node, double own_weight,
                    const Sums& left, int direction) {
    gain += penalties.Gain(node, own_weight, left, direction);
    left_h += left.h;
    right_h += node.total.h - left.h;
  }

  // Once all are added.
  GRAFT_HD double Score(const SearchRules& rules) const {
    return Min(left_h, right_h) >= rules.targets * rules.penalties.least() ? gain : 0;
  }
};

// What a split of one node must score to be worth making.
class Hurdle {
 public:
  // `gamma` is in the units of a score.
  Hurdle(const SearchRules& rules, std::span<const Target> node, double gamma) : gamma_(gamma) {
    const Penalties& penalties = rules.penalties;
    double own = 0;
    for (const auto& [total, bounds] : node) {
      own += rules.plain() ? penalties.Score(total)
                           : std::abs(penalties.ScoreAt(total, penalties.Weight(total, bounds)));
    }
    unsplit_ = rules.plain() ? own : 0;
    noise_ = kLeastRelativeGain * own;
  }

  // Of a split with this score, or 0 if it falls short.
  GRAFT_HD double Gain(double score) const {
    const double gain = score - unsplit_;
    return gain > noise_ && gain >= gamma_ ? gain : 0;
  }

 private:
  // A gain below this share of the node's own score is rounding error.
  static constexpr double kLeastRelativeGain = 1e-12;

  double gamma_;
  double unsplit_;
  double noise_;
};

}  // namespace graft::tree
