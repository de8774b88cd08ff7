// The intercepts of a model that takes an offset, one an output. XGBoost lets base margins replace
// the starting score, so a model that it is to serve carries them in its first trees.
// Model::intercepts lets those be revised or sliced off.
#pragma once

#include <span>
#include <vector>

#include "graft/model.h"

namespace graft {

// Adds each to the leaves of its output's first tree. `weights` are the trees', or empty for 1.
void FoldIntercepts(std::vector<float> intercepts, std::span<Tree> trees,
                    std::span<const float> weights = {});
void UnfoldIntercepts(std::vector<float> intercepts, std::span<Tree> trees);

}  // namespace graft
