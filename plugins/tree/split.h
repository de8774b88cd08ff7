// A way to divide a node, and the total order in which such ways are preferred.
#pragma once

#include <cstdint>

#include "graft/sdk/maths.h"
#include "tree/bins.h"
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
  Sums left = {};
  double score = 0;    // of the two children; 0 if there is no split
  int32_t column = 0;  // in Bins::columns, which devices may order differently
  int32_t feature = 0;
  int32_t bin = 0;
  SplitKind kind = SplitKind::kThreshold;
  bool missing_left = false;

  // Of equal scores, the lowest of these wins.
  GRAFT_HD uint64_t TieBreak() const {
    return static_cast<uint64_t>(feature) << 32 | static_cast<uint64_t>(bin) << 3 |
           static_cast<uint64_t>(kind) << 1 | (missing_left ? 1U : 0U);
  }

  GRAFT_HD void KeepBetter(const Split& other) {
    if (other.score > score || (other.score == score && other.TieBreak() < TieBreak())) {
      *this = other;
    }
  }
};

// Sorts categories by weight, and then by bin, which is the low half. One too light to be a child
// has a weight of zero, so that noise does not send it to either end.
GRAFT_HD inline uint64_t CategoryKey(const Sums& sums, int32_t bin, const Penalties& penalties) {
  const double weight = sums.h < penalties.least() ? 0 : penalties.Weight(sums);
  return uint64_t{SortKey(static_cast<float>(weight))} << 32 | static_cast<uint32_t>(bin);
}

// `bins` is the column's part of the histogram in which the split was found.
GRAFT_HD inline bool GoesLeft(const Split& split, const BinnedColumn& column, const Sums* bins,
                              const Penalties& penalties, int32_t bin) {
  if (bin == column.value_bins()) return split.missing_left;
  if (split.kind == SplitKind::kThreshold) return bin < split.bin;
  if (split.kind == SplitKind::kOneCategory) return bin != split.bin;
  if (bins[bin].empty()) return true;
  const uint64_t key = CategoryKey(bins[bin], bin, penalties);
  const uint64_t pivot = CategoryKey(bins[split.bin], split.bin, penalties);
  return split.kind == SplitKind::kLightest ? key > pivot : key < pivot;
}

// A set of bins is a bit for each, in words. Whatever a split's kind, rows are routed by its set of
// left bins, so each goes to exactly one child.
GRAFT_HD constexpr int32_t WordsFor(int32_t bins) { return (bins + 31) / 32; }

GRAFT_HD inline bool HasBin(const uint32_t* set, int32_t bin) {
  return (set[bin >> 5] >> (bin & 31) & 1U) != 0;
}

}  // namespace graft::tree
