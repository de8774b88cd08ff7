#include "cpu/revisers.h"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "tree/constraints.h"
#include "tree/node_fit.h"

namespace graft::cpu {
namespace {

using tree::NodeFit;
using tree::Stored;

// Those that a row can reach, level by level.
std::vector<int32_t> NodesFromRoot(const Tree& tree) {
  std::vector<int32_t> order{0};
  for (size_t next = 0; next < order.size(); ++next) {
    const int32_t node = order[next];
    if (!tree.IsLeaf(node)) order.insert(order.end(), {tree.left[node], tree.right[node]});
  }
  return order;
}

// The trees of a forest share a step.
double Shrinkage(const Round& round, const Tree& tree, double eta) {
  return eta / static_cast<double>(std::ranges::count(round.old_trees, tree.output, &Tree::output));
}

Tree Pruned(const Tree& tree, const tree::GrowthOptions& options, double eta) {
  const std::vector<int32_t> order = NodesFromRoot(tree);
  std::vector<int64_t> depths(tree.nodes());
  for (const int32_t node : order) {
    if (!tree.IsLeaf(node)) depths[tree.left[node]] = depths[tree.right[node]] = depths[node] + 1;
  }
  std::vector<bool> splits(tree.nodes());
  bool pruned = false;
  for (const int32_t node : std::views::reverse(order)) {
    if (tree.IsLeaf(node)) continue;
    splits[node] = (options.max_depth == 0 || depths[node] < options.max_depth) &&
                   (splits[tree.left[node]] || splits[tree.right[node]] ||
                    tree.gain[node] >= Stored(options.gamma));
    pruned |= !splits[node];
  }
  if (!pruned) return tree;

  Tree result;
  result.output = tree.output;
  result.leaf_size = tree.leaf_size;
  std::vector<int32_t> kept{0};
  for (size_t next = 0; next < kept.size(); ++next) {
    const int32_t node = kept[next];
    result.AddLeaf(0, tree.cover[node]);
    const double factor = splits[node] || tree.IsLeaf(node) ? 1 : eta;
    for (int32_t k = 0; k < tree.leaf_size; ++k) {
      result.values.end()[k - tree.leaf_size] =
          Stored(factor * tree.values[int64_t{node} * tree.leaf_size + k]);
    }
    if (!splits[node]) continue;
    result.left.back() = static_cast<int32_t>(kept.size());
    result.right.back() = result.left.back() + 1;
    kept.insert(kept.end(), {tree.left[node], tree.right[node]});
    result.feature.back() = tree.feature[node];
    result.threshold.back() = tree.threshold[node];
    result.missing_left.back() = tree.missing_left[node];
    result.gain.back() = tree.gain[node];
    std::ranges::copy(tree.Categories(node), std::back_inserter(result.categories));
    result.category_offsets.back() = std::ssize(result.categories);
  }
  return result;
}

}  // namespace

std::vector<Tree> RefreshUpdater::Update(const Round& round) {
  if (!tree::Constraints(options_, round.data->Info().columns).directions.empty()) {
    throw Error("refresh cannot keep to monotone_constraints, here or in XGBoost");
  }
  const std::vector<tree::Gradients> gradients =
      rounder_.Round(round.gradients, round.hessians, {}, round.gradients.rows(), options_);
  std::vector<Tree> trees(round.old_trees.begin(), round.old_trees.end());
  for (Tree& tree : trees) {
    const std::vector<float> leaves = FindLeaves(round, tree);
    const std::vector<int32_t> order = NodesFromRoot(tree);
    const double eta = Shrinkage(round, tree, options_.eta);
    std::vector<double> gains(tree.nodes());
    std::vector<double> covers(tree.nodes());
    for (int32_t k = 0; k < tree.leaf_size; ++k) {
      const tree::Gradients& own = gradients[tree.output + k];
      std::vector<tree::Sums> sums(tree.nodes());
      for (int64_t row = 0; row < std::ssize(leaves); ++row)
        sums[static_cast<size_t>(leaves[row])] += own.ForLeaf(row);
      std::vector<NodeFit> fits(tree.nodes());
      for (const int32_t node : std::views::reverse(order)) {
        const bool leaf = tree.IsLeaf(node);
        if (!leaf) sums[node] = sums[tree.left[node]] + sums[tree.right[node]];
        const NodeFit fit = fits[node] = NodeFit::Of(sums[node], own.wide_scale, options_);
        covers[node] += fit.cover;
        if (!leaf)
          gains[node] += fits[tree.left[node]].score + fits[tree.right[node]].score - fit.score;
        if (leaf && !options_.refresh_leaf) continue;
        tree.values[int64_t{node} * tree.leaf_size + k] =
            Stored(leaf ? eta * fit.weight : fit.weight);
      }
    }
    std::ranges::transform(gains, tree.gain.begin(), Stored);
    std::ranges::transform(covers, tree.cover.begin(), Stored);
  }
  return trees;
}

std::vector<float> RefreshUpdater::FindLeaves(const Round& round, const Tree& tree) {
  const MatrixInfo& info = round.data->Info();
  const std::vector<float> scores(round.gradients.columns());
  predictor_.Load({{&tree, 1}, scores});
  std::vector<float> leaves(info.rows);
  for (int64_t index = 0; index < info.pages; ++index) {
    const Page page = round.data->ReadPage(index);
    predictor_.Explain({page,
                        {leaves.data() + page.first_row, page.rows},
                        std::ssize(info.columns),
                        Explained::kLeaves});
  }
  return leaves;
}

std::vector<Tree> PruneUpdater::Update(const Round& round) {
  std::vector<Tree> trees;
  trees.reserve(round.old_trees.size());
  for (const Tree& tree : round.old_trees)
    trees.push_back(Pruned(tree, options_, Shrinkage(round, tree, options_.eta)));
  return trees;
}

}  // namespace graft::cpu
