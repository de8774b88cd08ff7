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

#include "tree/search_rules.h"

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

// Makes a column's bins right in two siblings' histograms. `built` has the sums of the stored cells
// of rows that add up to `total`. `other`, unless null, has the parent's sums, and gets the rest.
template <class Team>
GRAFT_HD void CompleteColumn(const BinnedColumn& column, const Sums& total, Sums* built,
                             Sums* other) {
  if (column.thin) {
    Sums listed;
    for (int32_t bin = Team::lane(); bin < column.bins; bin += Team::kSize) listed += built[bin];
    listed = Team::Last(Team::Scan(listed));
    if (Team::lane() == column.default_bin % Team::kSize) {
      built[column.default_bin] += total - listed;
    }
  }
  if (other != nullptr) {
    for (int32_t bin = Team::lane(); bin < column.bins; bin += Team::kSize) {
      other[bin].g -= built[bin].g;
      other[bin].h -= built[bin].h;
    }
  }
  Team::Sync();
}

// The sums of the bins that a split sends left. `bins` are the column's, for one output.
template <class Team>
GRAFT_HD Sums LeftTotal(const uint32_t* left_bins, const BinnedColumn& column, const Sums* bins) {
  Sums left;
  for (int32_t bin = Team::lane(); bin < column.bins; bin += Team::kSize) {
    if (HasBit(left_bins, bin)) left += bins[bin];
  }
  return Team::Last(Team::Scan(left));
}

// A node, as its search reads it.
struct SearchedNode {
  const Sums* histogram;
  const Target* targets;
};

// One column of one node. Each member of a team ends with the best of the splits that it tried.
// Several outputs are taken in turn, and `tallies`, with two items a bin, carries the splits from
// one to the next. kPlain is SearchRules::plain().
template <class Team, bool kPlain>
class ColumnSearch {
 public:
  GRAFT_HD ColumnSearch(const SearchRules& rules, const BinnedColumn& column, int32_t index,
                        SearchedNode node, Tally* tallies, Split& best)
      : rules_(rules), column_(column), index_(index), node_(node), tallies_(tallies), best_(best) {
    Focus(0);
  }

  GRAFT_HD const Sums& missing() const { return missing_; }

  // For a column that the rules do not partition.
  GRAFT_HD void TryEachBin() {
    for (int32_t target = 0; target < targets(); ++target) {
      Focus(target);
      if (rules_.Ordered(column_)) {
        Accumulate(
            column_.value_bins(), [&](int32_t bin) { return bins_[bin]; },
            [&](int32_t bin, Sums upto) {
              Try(SplitKind::kThreshold, bin, bin, upto - bins_[bin]);
            });
        continue;
      }
      for (int32_t bin = Team::lane(); bin < column_.value_bins(); bin += Team::kSize) {
        if (Bins(0)[bin].empty()) continue;
        Try(SplitKind::kOneCategory, bin, bin, own_.total - missing_ - bins_[bin]);
      }
    }
  }

  // Sorts the categories by weight, and sends a run from either end right. `keys` is working space,
  // with an item a bin.
  GRAFT_HD void TryPartitions(uint64_t* keys) {
    if (targets() > 1) lead_ = MostDividedTarget();
    const Sums* bins = Bins(lead_);
    Sums present;  // counted in `g`
    for (int32_t bin = Team::lane(); bin < column_.value_bins(); bin += Team::kSize) {
      const bool empty = bins[bin].empty();
      keys[bin] = empty ? ~uint64_t{0} : CategoryKey(bins[bin], bin, rules_.penalties);
      present.g += empty ? 0 : 1;
    }
    const auto count = static_cast<int32_t>(Team::Last(Team::Scan(present)).g);
    Team::Sort(keys, column_.value_bins());
    TryRuns(SplitKind::kLightest, count, keys, 1);
    TryRuns(SplitKind::kHeaviest, count, keys + count - 1, -1);
    Team::Sync();
  }

  // `left` leaves out the missing values, which are tried on both sides. `place` tells apart the
  // splits of one pass.
  GRAFT_HD void Try(SplitKind kind, int32_t place, int32_t bin, const Sums& left) {
    Offer(kind, place, bin, left, false);
    if (targets() == 1 ? !missing_.empty() : column_.has_missing)
      Offer(kind, place, bin, left + missing_, true);
  }

 private:
  GRAFT_HD int32_t targets() const { return kPlain ? 1 : rules_.targets; }
  GRAFT_HD const Sums* Bins(int32_t target) const {
    return node_.histogram + target * rules_.plane + column_.first_bin;
  }

  GRAFT_HD void Focus(int32_t target) {
    target_ = target;
    bins_ = Bins(target);
    own_ = node_.targets[target];
    missing_ = column_.has_missing ? bins_[column_.bins - 1] : Sums{};
    if constexpr (!kPlain) own_weight_ = rules_.penalties.Weight(own_.total, own_.bounds);
  }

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

  // The output whose gradient is spread over the categories least as its Hessian is.
  GRAFT_HD int32_t MostDividedTarget() const {
    int32_t most = 0;
    int64_t most_spread = 0;
    for (int32_t target = 0; target < targets(); ++target) {
      Sums spread;  // in `g`
      for (int32_t bin = Team::lane(); bin < column_.value_bins(); bin += Team::kSize) {
        spread.g += Excess(Bins(target)[bin], node_.targets[target].total);
      }
      spread = Team::Last(Team::Scan(spread));
      if (spread.g > most_spread) most = target;
      most_spread = Max(most_spread, spread.g);
    }
    return most;
  }

  GRAFT_HD void TryRuns(SplitKind kind, int32_t count, const uint64_t* end, int32_t step) {
    const auto bin = [&](int32_t place) { return static_cast<int32_t>(end[place * step]); };
    for (int32_t target = 0; target < targets(); ++target) {
      Focus(target);
      Accumulate(
          Min(count, rules_.max_cat_threshold - 1),
          [&](int32_t place) { return bins_[bin(place)]; },
          [&](int32_t place, Sums right) {
            Try(kind, place, bin(place), own_.total - missing_ - right);
          });
    }
  }

  GRAFT_HD void Offer(SplitKind kind, int32_t place, int32_t bin, const Sums& left,
                      bool missing_left) {
    double score = 0;
    if constexpr (kPlain) {
      score = rules_.penalties.Score(left, own_.total - left);
    } else {
      const int32_t at = 2 * place + (missing_left ? 1 : 0);
      Tally tally = target_ == 0 ? Tally{} : tallies_[at];
      tally.Add(rules_.penalties, own_, own_weight_, left,
                DirectionAt(bin, rules_.Direction(column_.feature)));
      if (target_ + 1 < targets()) {
        tallies_[at] = tally;
        return;
      }
      score = tally.Score(rules_);
    }
    if (score > 0 && score >= best_.score) {
      best_.KeepBetter({score, index_, column_.feature, bin, lead_, kind, missing_left});
    }
  }

  const SearchRules& rules_;
  const BinnedColumn& column_;
  int32_t index_;
  SearchedNode node_;
  Tally* tallies_;
  Split& best_;
  int32_t lead_ = 0;

  // Of the output in hand.
  int32_t target_ = 0;
  const Sums* bins_ = nullptr;
  Target own_;
  double own_weight_ = 0;
  Sums missing_;
};

}  // namespace graft::tree
