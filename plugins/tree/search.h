// Finds the best split of one column from its histogram.
//
// A team shares the work: one thread, or a GPU's wave. Its members call these functions together.
//   kSize, lane()     how many members there are, and which this is
//   Scan(x)           the sum of x over this lane and those below
//   Last(x)           the last lane's x
//   Sync()            shows each member what the others wrote
//   Sort(keys, n)     sorts an array that they share
#pragma once

#include <algorithm>
#include <cstdint>

#include "tree/split.h"

namespace graft::tree {

// A team of one.
struct Solo {
  static constexpr int kSize = 1;
  GRAFT_HD static int lane() { return 0; }
  GRAFT_HD static Sums Scan(const Sums& x) { return x; }
  GRAFT_HD static Sums Last(const Sums& x) { return x; }
  GRAFT_HD static void Sync() {}
  static void Sort(uint64_t* keys, int32_t count) { std::sort(keys, keys + count); }
};

struct SearchRules {
  Penalties penalties;
  int32_t max_cat_to_onehot = 0;
  int32_t max_cat_threshold = 0;

  GRAFT_HD bool Partitions(const BinnedColumn& column) const {
    return column.categorical && column.value_bins() >= max_cat_to_onehot;
  }
};

// Makes a column's bins right in two siblings' histograms. `built` has the sums of the stored cells
// of rows that add up to `total`. `other`, unless null, has the parent's sums, and gets the rest.
template <class Team>
GRAFT_HD void CompleteColumn(const BinnedColumn& column, const Sums& total, Sums* built,
                             Sums* other) {
  if (column.storage == Storage::kSparse) {
    Sums listed;
    for (int32_t bin = Team::lane(); bin < column.bins; bin += Team::kSize) listed += built[bin];
    listed = Team::Last(Team::Scan(listed));
    if (Team::lane() == column.default_bin % Team::kSize) {
      built[column.default_bin] += total - listed;
    }
  }
  if (other != nullptr) {
    for (int32_t bin = Team::lane(); bin < column.bins; bin += Team::kSize) {
      other[bin] = other[bin] - built[bin];
    }
  }
  Team::Sync();
}

// One column of one node. Each member of a team ends with the best of the splits that it tried.
template <class Team>
class ColumnSearch {
 public:
  GRAFT_HD ColumnSearch(const SearchRules& rules, const BinnedColumn& column, int32_t index,
                        const Sums* bins, const Sums& total, Split& best)
      : rules_(rules),
        column_(column),
        index_(index),
        bins_(bins),
        total_(total),
        missing_(column.has_missing ? bins[column.bins - 1] : Sums{}),
        best_(best) {}

  GRAFT_HD const Sums& missing() const { return missing_; }

  // For a column that the rules do not partition.
  GRAFT_HD void TryEachBin() {
    if (!column_.categorical) {
      Accumulate(
          column_.value_bins(), [&](int32_t bin) { return bins_[bin]; },
          [&](int32_t bin, Sums upto) { Try(SplitKind::kThreshold, bin, upto - bins_[bin]); });
      return;
    }
    for (int32_t bin = Team::lane(); bin < column_.value_bins(); bin += Team::kSize) {
      if (!bins_[bin].empty()) Try(SplitKind::kOneCategory, bin, total_ - missing_ - bins_[bin]);
    }
  }

  // Sorts the categories by weight, and sends a run from either end right. `keys` is working space,
  // with an item a bin.
  GRAFT_HD void TryPartitions(uint64_t* keys) {
    Sums present;  // counted in `g`
    for (int32_t bin = Team::lane(); bin < column_.value_bins(); bin += Team::kSize) {
      const bool empty = bins_[bin].empty();
      keys[bin] = empty ? ~uint64_t{0} : CategoryKey(bins_[bin], bin, rules_.penalties);
      present.g += empty ? 0 : 1;
    }
    const auto count = static_cast<int32_t>(Team::Last(Team::Scan(present)).g);
    Team::Sort(keys, column_.value_bins());
    TryRuns(SplitKind::kLightest, count, keys, 1);
    TryRuns(SplitKind::kHeaviest, count, keys + count - 1, -1);
    Team::Sync();
  }

  // `left` leaves out the missing values, which are tried on both sides.
  GRAFT_HD void Try(SplitKind kind, int32_t bin, const Sums& left) {
    Offer(kind, bin, left, false);
    if (!missing_.empty()) Offer(kind, bin, left + missing_, true);
  }

 private:
  // Calls visit(i, term(0) + ... + term(i)) for each i below `count`.
  template <class Term, class Visit>
  GRAFT_HD static void Accumulate(int32_t count, const Term& term, const Visit& visit) {
    Sums before;
    for (int32_t first = 0; first < count; first += Team::kSize) {
      const int32_t item = first + Team::lane();
      const Sums upto = before + Team::Scan(item < count ? term(item) : Sums{});
      if (item < count) visit(item, upto);
      before = Team::Last(upto);
    }
  }

  GRAFT_HD void TryRuns(SplitKind kind, int32_t count, const uint64_t* end, int32_t step) {
    const auto bin = [&](int32_t place) { return static_cast<int32_t>(end[place * step]); };
    Accumulate(
        Min(count, rules_.max_cat_threshold - 1), [&](int32_t place) { return bins_[bin(place)]; },
        [&](int32_t place, Sums right) { Try(kind, bin(place), total_ - missing_ - right); });
  }

  GRAFT_HD void Offer(SplitKind kind, int32_t bin, const Sums& left, bool missing_left) {
    const Sums right = total_ - left;
    const double score = rules_.penalties.Score(left.g, left.h, right.g, right.h);
    if (score > 0 && score >= best_.score) {
      best_.KeepBetter({left, score, index_, column_.feature, bin, kind, missing_left});
    }
  }

  const SearchRules& rules_;
  const BinnedColumn& column_;
  int32_t index_;
  const Sums* bins_;
  Sums total_;
  Sums missing_;
  Split& best_;
};

}  // namespace graft::tree
