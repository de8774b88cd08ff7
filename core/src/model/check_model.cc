#include "model/check_model.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "graft/detail/fail.h"
#include "graft/detail/limits.h"
#include "graft/internal/classes.h"
#include "model/check_tree.h"

namespace graft {
namespace {

void CheckBaseScores(const Model& model) {
  if (model.base_scores.empty() || std::ssize(model.base_scores) > kMaxOutputs) {
    Fail("the model has {} outputs, and needs from 1 to {}", model.base_scores.size(), kMaxOutputs);
  }
  for (const float score : model.base_scores) {
    if (!std::isfinite(score)) Fail("base_score {} is not finite", score);
    if (model.link == Link::kLogistic && (score < 0 || score > 1)) {
      Fail("base_score {} is not a probability, as the logistic link needs", score);
    }
    if (model.link == Link::kExp && score < 0) {
      Fail("base_score {} is negative, which the exponential link cannot give", score);
    }
  }
}

}  // namespace

void CheckTreeWeights(const Model& model) {
  if (!model.tree_weights.empty() && model.tree_weights.size() != model.trees.size()) {
    Fail("the model has {} trees but {} weights (weight_drop)", model.trees.size(),
         model.tree_weights.size());
  }
  for (const float weight : model.tree_weights) {
    if (!std::isfinite(weight)) Fail("a tree has the weight {} (weight_drop)", weight);
  }
}

void CheckOutline(const Model& model) {
  RequireAtMost(std::ssize(model.columns), kMaxColumns, "columns");
  CheckBaseScores(model);
  const int64_t classes = IsMulticlass(model) ? model.outputs() : 2;
  if (!model.classes.empty() && std::ssize(model.classes) != classes) {
    Fail("the model names {} classes, but predicts {}", model.classes.size(), classes);
  }
  const std::vector<int64_t>& offsets = model.round_offsets;
  if (offsets.empty() || offsets.front() != 0 || offsets.back() != std::ssize(model.trees) ||
      !std::ranges::is_sorted(offsets)) {
    Fail("the rounds (iteration_indptr) do not rise from 0 to the {} trees", model.trees.size());
  }
  CheckTreeWeights(model);
  if (!model.intercepts.empty() && std::ssize(model.intercepts) != model.outputs()) {
    Fail("the model has {} outputs but {} intercepts", model.outputs(), model.intercepts.size());
  }
}

void CheckModel(const Model& model) {
  CheckOutline(model);
  for (int64_t id = 0; const Tree& tree : model.trees) {
    About(fmt::format("tree {}", id++),
          [&] { CheckTree(tree, std::ssize(model.columns), model.outputs()); });
  }
}

}  // namespace graft
