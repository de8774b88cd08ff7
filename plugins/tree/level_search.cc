// A condition's worth is the sum of its gains over the nodes. So the work is divided by bin, and
// each bin adds up the nodes in their order, which gives every device the same sum. For the length
// of the search, an ordered column's histograms hold running sums from the top. Then in any column,
// a bin's entry is the values that its condition sends right.
#include "tree/level_search.h"

#include <vector>

#include "graft/sdk/reduce.h"

namespace graft::tree {
namespace {

using Best = LevelSearch::Best;

// One task's bins: enough to vectorise on the CPU, and one on a GPU.
constexpr int kRunBins = kBatchItems;

// As a cast, which AVX2 cannot vectorise. Each half is exact in the low bits of a double, so only
// the last addition rounds.
GRAFT_HD double ToDouble(int64_t value) {
  const uint64_t raised = static_cast<uint64_t>(value) ^ uint64_t { 1 } << 63;
  const auto high = BitCast<double>(BitCast<uint64_t>(0x1p84) | raised >> 32);
  const auto low = BitCast<double>(BitCast<uint64_t>(0x1p52) | (raised & 0xFFFF'FFFF));
  return high - (0x1p84 + 0x1p63 + 0x1p52) + low;
}

// In the device's memory.
struct Level {
  SearchRules rules;
  const BinnedColumn* columns;
  int32_t column_count;
  const LevelSearch::Member* members;
  int64_t size;
  const Target* targets;
  const uint32_t* words;
  const uint32_t* tree_features;  // The histograms of other columns are undefined.

  GRAFT_HD Sums* Bins(int64_t member, int32_t target, const BinnedColumn& column) const {
    return members[member].histogram + target * rules.plane + column.first_bin;
  }

  // What goes left at any bin of the column, if that bin's entry is taken away.
  GRAFT_HD Sums Base(int64_t member, int32_t target, const BinnedColumn& column,
                     bool missing_left) const {
    const Sums total = targets[member * rules.targets + target].total;
    if (missing_left || !column.has_missing) return total;
    return total - Bins(member, target, column)[column.bins - 1];
  }

  GRAFT_HD Sums Left(int64_t member, int32_t target, const Split& split) const {
    const BinnedColumn& column = columns[split.column];
    return Base(member, target, column, split.missing_left) -
           Bins(member, target, column)[split.bin];
  }

  // Calls take(i, score) with the member's own Split::score for `first`, moved on by i bins.
  template <class Take>
  GRAFT_HD void ScoreRun(int64_t member, Split first, int32_t count, const Take& take) const {
    const int64_t set = members[member].features;
    if (set >= 0 && !HasBit(words + set, first.feature)) return;
    const BinnedColumn& column = columns[first.column];
    const Sums* bins = Bins(member, 0, column) + first.bin;
    if (rules.plain() && first.kind == SplitKind::kThreshold) {  // the usual case, as vectors
      const Penalties penalties = rules.penalties;
      const Sums total = targets[member].total;
      const Sums base = Base(member, 0, column, first.missing_left);
      for (int32_t i = 0; i < count; ++i) {
        const Sums left = base - bins[i];
        const Sums right = total - left;
        take(i, penalties.Score(ToDouble(left.g), ToDouble(left.h), ToDouble(right.g),
                                ToDouble(right.h)));
      }
      return;
    }
    for (int32_t i = 0; i < count; ++i, ++first.bin) {
      if (first.kind == SplitKind::kThreshold || !bins[i].empty()) take(i, Score(member, first));
    }
  }

  GRAFT_HD double Score(int64_t member, const Split& split) const {
    const Penalties& penalties = rules.penalties;
    const Target* own = targets + member * rules.targets;
    if (rules.plain()) {
      const Sums left = Left(member, 0, split);
      return penalties.Score(left, own->total - left);
    }
    Tally tally;
    for (int32_t k = 0; k < rules.targets; ++k) {
      tally.Add(penalties, own[k], penalties.Weight(own[k].total, own[k].bounds),
                Left(member, k, split), DirectionAt(split.bin, rules.Direction(split.feature)));
    }
    return tally.Score(rules);
  }

  // Of the conditions at `count` bins of one column.
  GRAFT_HD Split BestOfRun(int32_t index, int32_t first_bin, int32_t count) const {
    const BinnedColumn& column = columns[index];
    const SplitKind kind = rules.Ordered(column) ? SplitKind::kThreshold : SplitKind::kOneCategory;
    Split best;
    for (int side = 0; side < (column.has_missing ? 2 : 1); ++side) {
      Split split{0, index, column.feature, first_bin, 0, kind, side == 1};
      double gains[kRunBins];
      for (int32_t i = 0; i < count; ++i) gains[i] = 0;
      for (int64_t member = 0; member < size; ++member) {
        const Hurdle hurdle = members[member].hurdle;
        ScoreRun(member, split, count,
                 [&](int32_t i, double score) { gains[i] += hurdle.Gain(score); });
      }
      for (int32_t i = 0; i < count; ++i, ++split.bin) {
        split.score = gains[i];
        if (split.score > 0) best.KeepBetter(split);
      }
    }
    return best;
  }

  // Of the conditions at these places in a histogram.
  GRAFT_HD Split BestBetween(int32_t begin, int32_t end) const {
    const auto starts_by = [&](int32_t at) { return columns[at].first_bin <= begin; };
    Split best;
    for (int32_t index = PartitionPoint(1, column_count, starts_by) - 1;
         index < column_count && columns[index].first_bin < end; ++index) {
      const BinnedColumn& column = columns[index];
      if (!Admits(tree_features, column.feature)) continue;
      const int32_t first = Max(begin - column.first_bin, 0);
      best.KeepBetter(
          BestOfRun(index, first, Min(end - column.first_bin, column.value_bins()) - first));
    }
    return best;
  }
};

// Adds to each bin of the ordered columns all those above it, or undoes that.
template <bool kUndo>
void Cumulate(Context context, const Level& level) {
  const auto one = [=] GRAFT_HD(int64_t item) {
    const BinnedColumn column = level.columns[item % level.column_count];
    if (!Admits(level.tree_features, column.feature) || !level.rules.Ordered(column)) return;
    for (int32_t target = 0; target < level.rules.targets; ++target) {
      Sums* bins = level.Bins(item / level.column_count, target, column);
      Sums above;
      for (int32_t bin = column.value_bins() - 1; bin >= 0; --bin) {
        const Sums right = kUndo ? bins[bin] : above + bins[bin];
        bins[bin] = kUndo ? right - above : right;
        above = right;
      }
    }
  };
  ForEach(context, level.size * level.column_count, one, level.rules.plane / level.column_count);
}

Split FindBest(Context context, const Level& level, Buffer<Best>& buffer) {
  const int64_t places = level.rules.plane;
  buffer.Resize(CeilDiv(places, kRunBins));
  Best* candidates = buffer.data();
  const auto one = [=] GRAFT_HD(int64_t run) {
    const int64_t begin = run * kRunBins;
    candidates[run] = {level.BestBetween(static_cast<int32_t>(begin),
                                         static_cast<int32_t>(Min(begin + kRunBins, places)))};
  };
  ForEach(context, buffer.size(), one, 4 * kRunBins * level.size);
  return Reduce<Best>(context, buffer.size(), ReadFrom<Best>{candidates}).split;
}

void Describe(Context context, const Level& level, Split condition, double* scores,
              Sums* left_totals) {
  ForEach(context, level.size, [=] GRAFT_HD(int64_t member) {
    scores[member] = 0;
    level.ScoreRun(member, condition, 1, [&](int32_t, double score) {
      if (level.members[member].hurdle.Gain(score) > 0) scores[member] = score;
    });
    for (int32_t k = 0; k < level.rules.targets; ++k) {
      left_totals[member * level.rules.targets + k] = level.Left(member, k, condition);
    }
  });
}

}  // namespace

LevelSearch::LevelSearch(Context context, const Bins& bins)
    : context_(context),
      bins_(bins),
      members_(context),
      targets_(context),
      words_(context),
      candidates_(context),
      scores_(context),
      left_totals_(context) {}

Split LevelSearch::Search(const TreePlan& plan, Nodes& nodes, std::span<const int32_t> level) {
  std::vector<Member> members;
  std::vector<Target> targets;
  std::vector<uint32_t> words = plan.features;
  for (const int32_t index : level) {
    GrowingNode& node = nodes[index];
    node.split = {};
    members.push_back({node.histogram, node.features.empty() ? -1 : std::ssize(words),
                       Hurdle(plan.rules, node.targets, plan.gamma)});
    targets.insert(targets.end(), node.targets.begin(), node.targets.end());
    words.insert(words.end(), node.features.begin(), node.features.end());
  }
  if (bins_.stored_columns == 0) return {};
  members_.Upload(members);
  targets_.Upload(targets);
  words_.Upload(words);
  scores_.Resize(members_.size());
  left_totals_.Resize(targets_.size());
  const Level on_device{plan.rules,           bins_.device_columns.data(),
                        bins_.stored_columns, members_.data(),
                        members_.size(),      targets_.data(),
                        words_.data(),        plan.features.empty() ? nullptr : words_.data()};

  Split best;
  context_.Timed("search", [&] {
    Cumulate<false>(context_, on_device);
    best = FindBest(context_, on_device, candidates_);
    if (best.score > 0) Describe(context_, on_device, best, scores_.data(), left_totals_.data());
    Cumulate<true>(context_, on_device);
  });
  if (best.score > 0) Apply(best, nodes, level);
  return best;
}

void LevelSearch::Apply(const Split& condition, Nodes& nodes,
                        std::span<const int32_t> level) const {
  const BinnedColumn& column = bins_.columns[condition.column];
  std::vector<uint32_t> left_bins(WordsFor(column.bins));
  for (int32_t bin = 0; bin < column.bins; ++bin) {
    if (GoesLeftByBin(condition, column, bin)) SetBit(left_bins.data(), bin);
  }
  const std::vector<double> scores = scores_.Download();
  const std::vector<Sums> left_totals = left_totals_.Download();
  for (size_t member = 0; member < level.size(); ++member) {
    if (scores[member] == 0) continue;
    GrowingNode& node = nodes[level[member]];
    const auto own = std::span(left_totals).subspan(member * node.targets.size());
    node.split = condition;
    node.split.score = scores[member];
    node.left_totals.assign(own.begin(), own.begin() + std::ssize(node.targets));
    node.left_bins = left_bins;
  }
}

}  // namespace graft::tree
