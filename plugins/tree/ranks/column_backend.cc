#include "tree/ranks/column_backend.h"

#include <tuple>
#include <utility>
#include <vector>

#include "graft/ranks.h"
#include "tree/binned_backend.h"
#include "tree/ranks/row_router.h"

namespace graft::tree {
namespace {

// A rank's best split of a node, with all that the other ranks would need of it.
struct Finding {
  Split split;
  std::vector<Sums> left_totals = {};
  float threshold = 0;
  decltype(Tree::categories) categories = {};

  friend auto Members(Finding& finding) {
    return std::tie(finding.split, finding.left_totals, finding.threshold, finding.categories);
  }
};

// To the device's backend, features count from this rank's first. To the driver, they count from
// rank 0's, and a split whose column is negative is another rank's: `foreign_[~column]`.
class ColumnBackend final : public Backend {
 public:
  ColumnBackend(Context context, const Bins& bins)
      : context_(context),
        features_(static_cast<int32_t>(bins.columns.size())),
        device_(MakeBackend(context, bins)),
        router_(context, bins),
        paths_(router_.paths()) {}

  int64_t HistogramBins() const override { return device_->HistogramBins(); }
  int64_t BatchBytes() const override { return device_->BatchBytes(); }
  Paging paging() const override { return device_->paging(); }

  void Start(const TreePlan& plan, GrowingNode& root) override {
    first_feature_ = plan.first_feature;
    plan_ = plan;
    plan_.features = Own(plan.features);
    plan_.paths = &paths_;
    if (plan_.rules.directions != nullptr) plan_.rules.directions += first_feature_;
    foreign_.clear();
    router_.Start();
    root.features = Own(root.features);
    device_->Start(plan_, root);
    if (!plan.symmetric) TakeBest({&root});
  }

  void Expand(Nodes& nodes, std::span<const int32_t> parents) override {
    context_.Timed("partition", [&] { router_.Divide(nodes, parents); });
    std::vector<GrowingNode*> children;
    for (const int32_t parent : parents) {
      for (GrowingNode& child : std::span(&nodes[nodes[parent].left], 2)) {
        child.features = Own(child.features);
        children.push_back(&child);
      }
    }
    device_->Expand(nodes, parents);
    if (!plan_.symmetric) TakeBest(std::move(children));
  }

  // The rank with the best condition keeps its nodes' splits, and so the others take them.
  Split SearchLevel(const TreePlan& /*plan*/, Nodes& nodes,
                    std::span<const int32_t> level) override {
    Split own = device_->SearchLevel(plan_, nodes, level);
    own.feature += first_feature_;
    Split best;
    for (const Split& rank : FromEachRank(context_, own)) {
      if (rank.score > 0) best.KeepBetter(rank);
    }
    std::vector<GrowingNode*> members;
    for (const int32_t index : level) {
      members.push_back(&nodes[index]);
      if (best.Beats(own)) nodes[index].split = {};
    }
    TakeBest(std::move(members));
    return best;
  }

  std::vector<Sums> SumLeaves(const Nodes& nodes, int32_t target) override {
    return device_->SumLeaves(nodes, target);
  }

  void Advance(const Nodes& nodes, std::span<const float> values, float* margins) override {
    device_->Advance(nodes, values, margins);
  }

  void WriteCondition(const GrowingNode& node, Tree& tree) const override {
    if (node.split.column >= 0) return device_->WriteCondition(node, tree);
    const Finding& found = foreign_[~node.split.column];
    tree.threshold.back() = found.threshold;
    tree.categories.insert(tree.categories.end(), found.categories.begin(), found.categories.end());
    tree.category_offsets.back() = std::ssize(tree.categories);
  }

 private:
  FeatureSet Own(const FeatureSet& all) const {
    FeatureSet own(all.empty() ? 0 : WordsFor(features_));
    for (int32_t feature = 0; !all.empty() && feature < features_; ++feature) {
      if (HasBit(all.data(), first_feature_ + feature)) SetBit(own.data(), feature);
    }
    return own;
  }

  Finding Describe(const GrowingNode& node) const {
    if (node.split.score == 0) return {};
    Tree stump;
    stump.AddLeaf(0, 0);
    device_->WriteCondition(node, stump);
    return {node.split, node.left_totals, stump.threshold[0], std::move(stump.categories)};
  }

  void TakeBest(std::vector<GrowingNode*> nodes) {
    std::erase_if(nodes, [](const GrowingNode* node) { return !node->open; });
    if (nodes.empty()) return;
    std::vector<Finding> own;
    for (GrowingNode* node : nodes) {
      node->split.feature += first_feature_;
      own.push_back(Describe(*node));
    }
    for (std::vector<Finding>& rank : FromEachRank(context_, std::move(own))) {
      for (size_t at = 0; at < nodes.size(); ++at) {
        GrowingNode& node = *nodes[at];
        if (rank[at].split.score == 0 || !rank[at].split.Beats(node.split)) continue;
        node.split = rank[at].split;
        node.split.column = ~static_cast<int32_t>(foreign_.size());
        node.left_totals = rank[at].left_totals;
        node.left_bins.clear();
        foreign_.push_back(std::move(rank[at]));
      }
    }
  }

  Context context_;
  int32_t features_;
  int32_t first_feature_ = 0;
  std::unique_ptr<Backend> device_;
  RowRouter router_;
  RowPaths paths_;
  TreePlan plan_;  // the device's
  std::vector<Finding> foreign_;
};

}  // namespace

std::unique_ptr<Backend> MakeRanksBackend(Context context, const Bins& bins) {
  if (!context.shares_columns()) return MakeBackend(context, bins);
  return std::make_unique<ColumnBackend>(context, bins);
}

}  // namespace graft::tree
