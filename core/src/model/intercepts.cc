#include "model/intercepts.h"

#include <utility>

namespace graft {
void FoldIntercepts(std::vector<float> intercepts, std::span<Tree> trees,
                    std::span<const float> weights) {
  for (size_t at = 0; at < trees.size() && !intercepts.empty(); ++at) {
    Tree& tree = trees[at];
    const float weight = weights.empty() ? 1 : weights[at];
    for (int32_t k = 0; k < tree.leaf_size && weight != 0; ++k) {
      const float share = std::exchange(intercepts.at(tree.output + k), 0) / weight;
      for (int32_t node = 0; node < tree.nodes(); ++node) {
        if (tree.IsLeaf(node)) tree.values[int64_t{node} * tree.leaf_size + k] += share;
      }
    }
  }
}

void UnfoldIntercepts(std::vector<float> intercepts, std::span<Tree> trees) {
  for (float& intercept : intercepts) intercept = -intercept;
  FoldIntercepts(std::move(intercepts), trees);
}

}  // namespace graft
