// A Predictor that walks each row down each tree, as abi/tree.h describes. Use predictor=walker.
#include <graft/page_view.h>
#include <graft/sdk/link.h>
#include <graft/sdk/plugin.h>

#include <algorithm>
#include <limits>
#include <vector>

using namespace graft;

class Walker final : public Predictor {
 public:
  explicit Walker(Context context) : context_(context) {}

  void Load(const Forest& forest) override {
    trees_.assign(forest.trees.begin(), forest.trees.end());
    base_scores_.assign(forest.base_scores.begin(), forest.base_scores.end());
    link_ = forest.link;
  }

  void Predict(const Prediction& task) const override {
    constexpr int64_t kRowsPerTask = 1024;
    const PageView page(task.page);
    context_.ParallelBlocks(page.rows(), kRowsPerTask, [&](int64_t begin, int64_t end, int) {
      for (int64_t row = begin; row < end; ++row) PredictRow(task, page, row);
    });
  }

 private:
  void PredictRow(const Prediction& task, const PageView& page, int64_t row) const {
    for (int64_t output = 0; !task.accumulate && output < task.margins.columns(); ++output) {
      task.margins(row, output) = StartMargin(link_, base_scores_, output);
    }
    for (const Tree& tree : trees_) {
      int32_t node = 0;
      while (!tree.IsLeaf(node)) {
        node = GoesLeft(tree, node, page.At(row, tree.feature[node])) ? tree.left[node]
                                                                      : tree.right[node];
      }
      for (int32_t k = 0; k < tree.leaf_size; ++k) {
        task.margins(row, tree.output + k) += tree.values[node * tree.leaf_size + k];
      }
    }
    if (task.apply_link) ApplyLink(link_, task.margins, row);
  }

  static bool GoesLeft(const Tree& tree, int32_t node, float value) {
    if (IsMissing(value)) return tree.missing_left[node] != 0;
    const std::span<const int32_t> right = tree.Categories(node);
    if (right.empty())
      return Max(value, std::numeric_limits<float>::lowest()) < tree.threshold[node];
    return !std::binary_search(right.begin(), right.end(), value);
  }

  Context context_;
  std::vector<Tree> trees_;
  std::vector<float> base_scores_;
  Link link_ = Link::kIdentity;
};

GRAFT_PLUGIN(plugin) { plugin.Add<Walker>({.name = "walker", .help = "The plainest predictor."}); }
