#include "tree/finish.h"

#include <vector>

#include "tree/node_fit.h"

namespace graft::tree {
namespace {

// From wide sums, within the bounds that the search set.
std::vector<NodeFit> FitNodes(Context context, const Nodes& nodes, int32_t target,
                              const TreePlan& plan, const GrowthOptions& options,
                              Backend& backend) {
  const Gradients& gradients = plan.gradients[target];
  const double unit = gradients.scale.h / gradients.scale.g;
  std::vector<Sums> sums = backend.SumLeaves(nodes, target);
  if (context.shares_rows()) context.SumOverRanks(sums.data(), std::ssize(sums));
  std::vector<NodeFit> fits(nodes.size());
  for (int64_t index = std::ssize(nodes) - 1; index >= 0; --index) {
    const GrowingNode& node = nodes[index];
    if (node.left >= 0) sums[index] = sums[node.left] + sums[node.left + 1];
    const auto [lower, upper] = node.targets[target].bounds;
    fits[index] =
        NodeFit::Of(sums[index], gradients.wide_scale, options, {lower * unit, upper * unit});
  }
  return fits;
}

}  // namespace

Tree Finish(Context context, const Nodes& nodes, std::span<const int32_t> turns,
            const TreePlan& plan, const GrowthOptions& options, Backend& backend,
            View<float> margins) {
  const int32_t targets = plan.rules.targets;
  std::vector<std::vector<NodeFit>> fits(targets);
  for (int32_t k = 0; k < targets; ++k)
    fits[k] = FitNodes(context, nodes, k, plan, options, backend);

  // In the model, the children that turn t makes are 2t + 1 and 2t + 2.
  std::vector<int32_t> order{0};
  std::vector<int32_t> model_left(nodes.size(), -1);
  for (const int32_t index : turns) {
    model_left[index] = static_cast<int32_t>(order.size());
    order.insert(order.end(), {nodes[index].left, nodes[index].left + 1});
  }

  const double eta = options.eta / static_cast<double>(options.num_parallel_tree);
  Tree tree;
  tree.leaf_size = targets;
  std::vector<int32_t> leaf_of(nodes.size(), -1);  // the model's, for each node at or under one
  for (const int32_t index : order) {
    const GrowingNode& node = nodes[index];
    const bool leaf = model_left[index] < 0;
    if (leaf) leaf_of[index] = tree.nodes();
    tree.AddLeaf(0, 0);
    double cover = 0;
    double gain = 0;
    for (int32_t k = 0; k < targets; ++k) {
      const NodeFit& fit = fits[k][index];
      tree.values.end()[k - targets] = Stored(leaf ? eta * fit.weight : fit.weight);
      cover += fit.cover;
      if (!leaf) gain += fits[k][node.left].score + fits[k][node.left + 1].score - fit.score;
    }
    tree.cover.back() = Stored(cover);
    if (leaf) continue;
    tree.gain.back() = Stored(gain);
    tree.left.back() = model_left[index];
    tree.right.back() = model_left[index] + 1;
    tree.feature.back() = node.split.feature;
    tree.missing_left.back() = node.split.missing_left ? 1 : 0;
    backend.WriteCondition(node, tree);
  }

  for (size_t index = 1; index < nodes.size(); ++index) {
    if (const int32_t above = leaf_of[nodes[index].parent]; above >= 0) leaf_of[index] = above;
  }
  std::vector<float> values(nodes.size());
  for (int32_t k = 0; k < targets; ++k) {
    for (size_t index = 0; index < nodes.size(); ++index) {
      if (leaf_of[index] >= 0) values[index] = tree.values[int64_t{leaf_of[index]} * targets + k];
    }
    backend.Advance(nodes, values, margins.Column(k));
  }
  return tree;
}

}  // namespace graft::tree
