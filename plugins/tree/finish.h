// Turns grown nodes into the model's tree, and adds that to the margins.
#pragma once

#include <span>

#include "graft/context.h"
#include "graft/tree.h"
#include "tree/backend.h"

namespace graft::tree {

// `turns` are the nodes that split, in order. `margins` have a column for each of the tree's
// outputs.
Tree Finish(Context context, const Nodes& nodes, std::span<const int32_t> turns,
            const TreePlan& plan, const GrowthOptions& options, Backend& backend,
            View<float> margins);

}  // namespace graft::tree
