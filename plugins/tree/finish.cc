#include "tree/finish.h"

#include <algorithm>
#include <limits>

namespace graft::tree {
namespace {

float Saturate(double value) {
  constexpr double kMost = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kMost, kMost)) + 0.0F;  // never -0
}

// Makes the last node a split.
void SetSplit(Tree& tree, const GrowingNode& node, int32_t left, const Bins& bins) {
  const BinnedColumn& column = bins.columns[node.split.column];
  tree.left.back() = left;
  tree.right.back() = left + 1;
  tree.feature.back() = column.feature;
  tree.missing_left.back() = node.split.missing_left ? 1 : 0;
  if (!column.categorical) {
    tree.threshold.back() = bins.lower[column.first_bin + node.split.bin];
    return;
  }
  for (int32_t bin = 0; bin < column.value_bins(); ++bin) {
    if (!HasBin(node.left_bins.data(), bin)) tree.categories.push_back(bin);
  }
  tree.category_offsets.back() = std::ssize(tree.categories);
}

}  // namespace

FinishedTree Finish(const Nodes& nodes, std::span<const int32_t> turns, std::vector<Sums> sums,
                    const Scale& scale, const Bins& bins, const GrowthOptions& options) {
  for (int64_t index = std::ssize(nodes) - 1; index >= 0; --index) {
    const int32_t left = nodes[index].left;
    if (left >= 0) sums[index] = sums[left] + sums[left + 1];
  }
  // In the model, the children that turn t makes are 2t + 1 and 2t + 2.
  std::vector<int32_t> order{0};
  std::vector<int32_t> model_left(nodes.size(), -1);
  for (const int32_t index : turns) {
    model_left[index] = static_cast<int32_t>(order.size());
    order.insert(order.end(), {nodes[index].left, nodes[index].left + 1});
  }

  const Penalties penalties(options, scale);
  FinishedTree result{{}, std::vector<float>(nodes.size())};
  Tree& tree = result.tree;
  for (const int32_t index : order) {
    const GrowingNode& node = nodes[index];
    const double weight =
        sums[index].h == 0 ? 0 : penalties.Weight(sums[index]) * (scale.h / scale.g);
    const bool leaf = model_left[index] < 0;
    tree.AddLeaf(Saturate(leaf ? options.eta * weight : weight),
                 Saturate(static_cast<double>(sums[index].h) / scale.h));
    if (leaf) {
      result.node_values[index] = tree.values.back();
      continue;
    }
    const double gain = penalties.Score(sums[node.left]) + penalties.Score(sums[node.left + 1]) -
                        penalties.Score(sums[index]);
    tree.gain.back() = Saturate(gain * (scale.h / (scale.g * scale.g)));
    SetSplit(tree, node, model_left[index], bins);
  }

  for (int32_t index = 0; index < std::ssize(nodes); ++index) {
    if (const int32_t left = nodes[index].left; left >= 0 && model_left[index] < 0) {
      result.node_values[left] = result.node_values[left + 1] = result.node_values[index];
    }
  }
  return result;
}

}  // namespace graft::tree
