// A way to divide a node, and the total order in which such ways are preferred.
#pragma once

#include <cstdint>

#include "graft/sdk/maths.h"
#include "tree/bins.h"
#include "tree/bit_set.h"
#include "tree/gain.h"

namespace graft::tree {

// Which bins go right. The last two are among the categories that the node has rows of.
enum class SplitKind : uint8_t {
  kThreshold,    // `bin` and those above it
  kOneCategory,  // `bin` alone
  kLightest,     // `bin` and those that CategoryKey puts before it
  kHeaviest,     // `bin` and those that CategoryKey puts after it
};

struct Split {
  // Under plain rules the two children's score, and else their gain; of a whole level's
  // condition, the sum of its gains. 0 if there is no split.
  double score = 0;
  int32_t column = 0;  // in Bins::columns, which devices may order differently
  int32_t feature = 0;
  int32_t bin = 0;
  int32_t lead = 0;  // the output by whose weights categories are sorted
  SplitKind kind = SplitKind::kThreshold;
  bool missing_left = false;

  // Of equal scores, the lowest of these wins.
  GRAFT_HD uint64_t TieBreak() const {
    return static_cast<uint64_t>(feature) << 32 | static_cast<uint64_t>(bin) << 3 |
           static_cast<uint64_t>(kind) << 1 | (missing_left ? 1U : 0U);
  }

  GRAFT_HD bool Beats(const Split& other) const {
    return score > other.score || (score == other.score && TieBreak() < other.TieBreak());
  }

  GRAFT_HD void KeepBetter(const Split& other) {
    if (other.Beats(*this)) *this = other;
  }
};

// Sorts categories by weight, and then by bin, which is the low half. One too light to be a child
// has a weight of zero, so that noise does not send it to either end.
GRAFT_HD inline uint64_t CategoryKey(const Sums& sums, int32_t bin, const Penalties& penalties) {
  const double weight = sums.h < penalties.least() ? 0 : penalties.Weight(sums);
  return uint64_t{SortKey(static_cast<float>(weight))} << 32 | static_cast<uint32_t>(bin);
}

// Half of how far a part's gradient is from its share, by Hessian, of the whole's. Those of all
// parts add up within 63 bits.
GRAFT_HD inline int64_t Excess(const Sums& part, const Sums& whole) {
  const double share = whole.h > 0 ? static_cast<double>(part.h) / static_cast<double>(whole.h) : 0;
  const double excess = static_cast<double>(part.g) - share * static_cast<double>(whole.g);
  return static_cast<int64_t>(Max(excess, -excess) / 2);
}

// For the kinds that need no histogram, and for missing values.
GRAFT_HD inline bool GoesLeftByBin(const Split& split, const BinnedColumn& column, int32_t bin) {
  if (bin == column.value_bins()) return split.missing_left;
  return split.kind == SplitKind::kThreshold ? bin < split.bin : bin != split.bin;
}

// Whatever a split's kind, rows are routed by its set of left bins, so each goes to exactly one
// child. `bins` is the column's part of the lead output's histogram.
GRAFT_HD inline bool GoesLeft(const Split& split, const BinnedColumn& column, const Sums* bins,
                              const Penalties& penalties, int32_t bin) {
  const bool by_weight = split.kind == SplitKind::kLightest || split.kind == SplitKind::kHeaviest;
  if (!by_weight || bin == column.value_bins()) return GoesLeftByBin(split, column, bin);
  if (bins[bin].empty()) return true;
  const uint64_t key = CategoryKey(bins[bin], bin, penalties);
  const uint64_t pivot = CategoryKey(bins[split.bin], split.bin, penalties);
  return split.kind == SplitKind::kLightest ? key > pivot : key < pivot;
}

}  // namespace graft::tree
