// Turns grown nodes into the model's tree.
#pragma once

#include <span>
#include <vector>

#include "graft/tree.h"
#include "tree/backend.h"

namespace graft::tree {

struct FinishedTree {
  Tree tree;
  std::vector<float> node_values;  // for each grown node under or at a leaf, what that leaf adds
};

// `turns` are the nodes that split, in order. `sums` are Backend::SumLeaves's, in units of `scale`.
FinishedTree Finish(const Nodes& nodes, std::span<const int32_t> turns, std::vector<Sums> sums,
                    const Scale& scale, const Bins& bins, const GrowthOptions& options);

}  // namespace graft::tree
