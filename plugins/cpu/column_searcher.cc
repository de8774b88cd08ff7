#include "cpu/column_searcher.h"

#include "cpu/thresholds.h"
#include "graft/sdk/launch.h"

namespace graft::cpu {
namespace {

using tree::BinnedColumn;
using tree::GrowingNode;
using tree::Sums;

// With fewer bins, one at a time is quicker.
constexpr int32_t kLeastVectorBins = 8;

GRAFT_VECTORISED void CompleteLongColumn(const BinnedColumn column, const Sums& total, Sums* built,
                                         Sums* other) {
  tree::CompleteColumn<tree::Solo>(column, total, built, other);
}

// One side of any split lacks the default bin.
bool CanSplit(const tree::SearchRules& rules, const GrowingNode& node, const BinnedColumn& sparse) {
  const Sums* unlisted = node.histogram + sparse.first_bin + sparse.default_bin;
  for (int32_t target = 0; target < rules.targets; ++target) {
    const Sums listed = node.targets[target].total - unlisted[target * rules.plane];
    if (static_cast<double>(listed.h) >= rules.penalties.least()) return true;
  }
  return false;
}

}  // namespace

Findings ColumnSearcher::Search(const tree::TreePlan& plan, std::span<const GrowingNode> nodes,
                                Siblings siblings, std::span<const int32_t> columns) {
  const tree::SearchRules& rules = plan.rules;
  const GrowingNode& built = nodes[siblings.built];
  const bool both = siblings.other >= 0 && nodes[siblings.other].open;
  Findings findings;
  for (const int32_t index : columns) {
    const BinnedColumn& column = bins_->columns[index];
    for (int32_t target = 0; target < rules.targets; ++target) {
      const int64_t first = target * rules.plane + column.first_bin;
      const Sums& total = built.targets[target].total;
      Sums* other = both ? nodes[siblings.other].histogram + first : nullptr;
      column.bins < kLeastVectorBins
          ? tree::CompleteColumn<tree::Solo>(column, total, built.histogram + first, other)
          : CompleteLongColumn(column, total, built.histogram + first, other);
    }
    if (plan.symmetric) continue;
    for (int side = 0; side < siblings.count(); ++side) {
      const GrowingNode& node = nodes[siblings[side]];
      if (!node.open) continue;
      if (column.storage == tree::Storage::kSparse) {
        if (!CanSplit(rules, node, column)) continue;
        findings[side].live.push_back(index);
      }
      if (!tree::Admits(tree::BitsOf(node.features), column.feature)) continue;
      rules.plain() ? SearchColumn<true>(plan, node, index, findings[side].best)
                    : SearchColumn<false>(plan, node, index, findings[side].best);
    }
  }
  return findings;
}

template <bool kPlain>
void ColumnSearcher::SearchColumn(const tree::TreePlan& plan, const GrowingNode& node,
                                  int32_t index, tree::Split& best) {
  const tree::SearchRules& rules = plan.rules;
  const BinnedColumn& column = bins_->columns[index];
  if (!kPlain && std::ssize(tallies_) < 2 * column.bins) tallies_.resize(2 * column.bins);
  tree::ColumnSearch<tree::Solo, kPlain> search(
      rules, column, index, {node.histogram, node.targets.data()}, tallies_.data(), best);
  if (rules.Partitions(column)) {
    category_keys_.resize(column.bins);
    search.TryPartitions(category_keys_.data());
  } else if (!kPlain || column.categorical || column.bins < kLeastVectorBins ||
             plan.gradients[0].narrow == nullptr) {
    search.TryEachBin();
  } else {
    const Threshold found =
        BestThreshold(rules.penalties, node.histogram + column.first_bin, column.value_bins(),
                      search.missing(), node.targets[0].total, best.score);
    if (found.score > 0) search.Try(tree::SplitKind::kThreshold, found.bin, found.bin, found.left);
  }
}

void SetLeftSide(const tree::Bins& bins, const tree::SearchRules& rules, GrowingNode& node) {
  const tree::Split split = node.split;
  if (split.score == 0) return;
  const BinnedColumn column = bins.columns[split.column];
  const auto sums = [&](int32_t target) {
    return node.histogram + target * rules.plane + column.first_bin;
  };
  node.left_bins.resize(tree::WordsFor(column.bins));
  for (int32_t first = 0; uint32_t& stored : node.left_bins) {
    uint32_t word = 0;
    for (int32_t bin = Min(first + 32, column.bins) - 1; bin >= first; --bin) {
      word = 2 * word + (GoesLeft(split, column, sums(split.lead), rules.penalties, bin) ? 1 : 0);
    }
    stored = word;
    first += 32;
  }
  for (int32_t target = 0; target < rules.targets; ++target) {
    node.left_totals.push_back(
        tree::LeftTotal<tree::Solo>(node.left_bins.data(), column, sums(target)));
  }
}

}  // namespace graft::cpu
