#include "cpu/exact_updater.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <string>
#include <utility>

#include "cpu/sorted_columns.h"

namespace graft::cpu {
namespace {

using tree::GrowingNode;
using tree::Nodes;
using tree::Split;
using tree::Sums;

constexpr int64_t kMaxRows = 1 << 28;  // so that a place in a column fits Split::TieBreak

constexpr const char* kNeedsHistograms =
    "tree_method=exact does not take grow_policy=symmetric: use hist or approx";

// A pass down a sorted column searches all the nodes of a batch at once. A split's `bin` is one
// more than the place in its column of the last value to go left, so 0 sends all present values
// right. Its `column` is the place of the first to go right.
class ExactBackend final : public tree::Backend {
 public:
  ExactBackend(Context context, DMatrix& data)
      : context_(context), columns_(SortColumns(context, data)), rows_(data.Info().rows) {}

  int64_t HistogramBins() const override { return 0; }
  int64_t BatchBytes() const override { return std::numeric_limits<int64_t>::max(); }

  void Start(const tree::TreePlan& plan, GrowingNode& root) override {
    plan_ = &plan;
    const tree::Gradients& gradients = plan.gradients[0];
    for (uint32_t row = 0; row < rows_.size(); ++row) {
      rows_[row] = {gradients.scale.Round(gradients.g[row], gradients.h[row]), 0,
                    gradients.sample.Has(row)};
    }
    Search({&root, 1}, 0);
  }

  void Expand(Nodes& nodes, std::span<const int32_t> parents) override {
    context_.Timed("partition", [&] { Divide(nodes, parents); });
    const int32_t first = nodes[parents.front()].left;
    context_.Timed("search", [&] { Search(std::span(nodes).subspan(first), first); });
  }

  tree::Split SearchLevel(const tree::TreePlan& /*plan*/, Nodes& /*nodes*/,
                          std::span<const int32_t> /*level*/) override {
    throw Error(kNeedsHistograms);
  }

  std::vector<Sums> SumLeaves(const Nodes& nodes, int32_t /*target*/) override {
    std::vector<Sums> sums(nodes.size());
    for (int64_t row = 0; row < std::ssize(rows_); ++row) {
      if (rows_[row].sampled) sums[rows_[row].node] += plan_->gradients[0].ForLeaf(row);
    }
    return sums;
  }

  void Advance(const Nodes& /*nodes*/, std::span<const float> values, float* margins) override {
    for (const Row& row : rows_) *margins++ += values[row.node];
  }

  void WriteCondition(const GrowingNode& node, Tree& tree) const override {
    tree.threshold.back() = Threshold(node.split);
  }

 private:
  struct Row {
    Sums term;
    int32_t node = 0;
    bool sampled = false;
  };

  // One node, during a pass.
  struct Scan {
    bool wanted = false;
    int32_t passed = 0;  // the bin of a split after the last value that it has met
    Sums missing;
    Sums left;
  };

  struct Best {
    Split split;
    Sums left;
  };

  // Halfway, where there is a float between.
  float Threshold(const Split& split) const {
    if (split.bin == 0) return std::numeric_limits<float>::lowest();
    const float below = columns_[split.feature][split.bin - 1].value;
    const float above = columns_[split.feature][split.column].value;
    const float middle = std::midpoint(below, above);
    return middle > below ? middle + 0.0F : above;
  }

  // Rows go to the side of the missing values, and then each column moves those that it has.
  void Divide(const Nodes& nodes, std::span<const int32_t> parents) {
    std::vector<int32_t> missing_side(nodes.size(), -1);
    std::vector<float> thresholds(nodes.size());
    std::vector<bool> used(columns_.size());
    for (const int32_t parent : parents) {
      const Split& split = nodes[parent].split;
      missing_side[parent] = nodes[parent].left + (split.missing_left ? 0 : 1);
      thresholds[parent] = Threshold(split);
      used[split.feature] = true;
    }
    std::vector<int32_t> parent_of(rows_.size(), -1);
    for (size_t row = 0; row < rows_.size(); ++row) {
      int32_t& node = rows_[row].node;
      if (missing_side[node] >= 0) parent_of[row] = std::exchange(node, missing_side[node]);
    }
    context_.ParallelFor(std::ssize(columns_), [&](int64_t feature, int) {
      if (!used[feature]) return;
      for (const auto [value, row] : columns_[feature]) {
        const int32_t parent = parent_of[row];
        if (parent < 0 || nodes[parent].split.feature != feature) continue;
        rows_[row].node = nodes[parent].left + (value < thresholds[parent] ? 0 : 1);
      }
    });
  }

  // The batch's nodes are numbered from `first`.
  void Search(std::span<GrowingNode> batch, int32_t first) const {
    if (std::ranges::none_of(batch, &GrowingNode::open)) return;
    std::vector<std::vector<Best>> found(context_.threads(), std::vector<Best>(batch.size()));
    context_.ParallelFor(std::ssize(columns_), [&](int64_t feature, int worker) {
      if (!tree::Admits(tree::BitsOf(plan_->features), feature)) return;
      SearchColumn(batch, first, static_cast<int32_t>(feature), found[worker]);
    });
    for (const std::vector<Best>& own : found) {
      for (size_t at = 0; at < batch.size(); ++at) {
        if (!own[at].split.Beats(batch[at].split)) continue;
        batch[at].split = own[at].split;
        batch[at].left_totals = {own[at].left};
      }
    }
  }

  void SearchColumn(std::span<const GrowingNode> batch, int32_t first, int32_t feature,
                    std::span<Best> best) const {
    const std::vector<SortedCell>& cells = columns_[feature];
    const bool has_missing = cells.size() < rows_.size();
    std::vector<Scan> scans(batch.size());
    for (size_t at = 0; at < batch.size(); ++at) {
      scans[at].wanted = batch[at].open && tree::Admits(tree::BitsOf(batch[at].features), feature);
      if (has_missing) scans[at].missing = batch[at].targets[0].total;
    }
    const auto for_each_cell = [&](const auto& visit) {
      constexpr int32_t kAhead = 16;
      for (int32_t place = 0; place < std::ssize(cells); ++place) {
        if (place + kAhead < std::ssize(cells))
          __builtin_prefetch(&rows_[cells[place + kAhead].row]);
        const Row& row = rows_[cells[place].row];
        if (row.sampled && row.node >= first && scans[row.node - first].wanted)
          visit(place, row.node - first, row.term);
      }
    };
    if (has_missing) {
      for_each_cell([&](int32_t, int32_t at, const Sums& term) {
        scans[at].missing = scans[at].missing - term;
      });
    }
    for_each_cell([&](int32_t place, int32_t at, const Sums& term) {
      Scan& scan = scans[at];
      if (scan.passed == 0 || cells[scan.passed - 1].value < cells[place].value) {
        Split split{.column = place, .feature = feature, .bin = scan.passed};
        Offer(split, batch[at].targets[0], scan.left, best[at]);
        split.missing_left = true;
        if (!scan.missing.empty())
          Offer(split, batch[at].targets[0], scan.left + scan.missing, best[at]);
      }
      scan.left += term;
      scan.passed = place + 1;
    });
  }

  void Offer(Split split, const tree::Target& node, const Sums& left, Best& best) const {
    const tree::SearchRules& rules = plan_->rules;
    if (rules.plain()) {
      split.score = rules.penalties.Score(left, node.total - left);
    } else {
      tree::Tally tally;
      tally.Add(rules.penalties, node, rules.penalties.Weight(node.total, node.bounds), left,
                tree::DirectionAt(split.bin, rules.Direction(split.feature)));
      split.score = tally.Score(rules);
    }
    if (split.score > 0 && split.Beats(best.split)) best = {split, left};
  }

  Context context_;
  std::vector<std::vector<SortedCell>> columns_;
  std::vector<Row> rows_;
  const tree::TreePlan* plan_ = nullptr;
};

tree::GrowthOptions ForExact(tree::GrowthOptions options) {
  if (options.symmetric()) throw Error(kNeedsHistograms);
  // Narrow sums would save nothing here.
  if (options.gradient_width == "auto") options.gradient_width = "wide";
  return options;
}

void CheckData(const MatrixInfo& info) {
  const auto column = std::ranges::find(info.columns, true, &Column::categorical);
  if (column != info.columns.end()) {
    const std::string name = column->name.empty() ? std::to_string(column - info.columns.begin())
                                                  : '"' + column->name + '"';
    throw Error("column " + name +
                " is categorical, which tree_method=exact does not take, here or in XGBoost: use "
                "hist or approx");
  }
  if (info.rows > kMaxRows)
    throw Error("tree_method=exact takes up to 2^28 rows: use hist or approx");
}

}  // namespace

ExactUpdater::ExactUpdater(Context context, const Options& options)
    : context_(context),
      vector_leaves_(options.multi_strategy == "multi_output_tree"),
      grower_(context, ForExact(options), tree::Pruning::kAfterwards) {}

std::vector<Tree> ExactUpdater::Update(const Round& round) {
  if (round.data->Info().streamed) {
    throw Error(
        "tree_method=exact holds all the data in memory, here and in XGBoost: for an iterator or "
        "pages, use hist or approx");
  }
  if (vector_leaves_ && round.gradients.columns() > 1) {
    throw Error(
        "tree_method=exact grows no multi_output_tree, here or in XGBoost: use hist or approx");
  }
  if (!backend_) {
    CheckData(round.data->Info());
    context_.Timed("bin",
                   [&] { backend_ = std::make_unique<ExactBackend>(context_, *round.data); });
  }
  return grower_.Grow(round, *backend_);
}

}  // namespace graft::cpu
