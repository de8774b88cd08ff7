// Models made from another: some of its rounds, or its plainer form.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "float_environment.h"
#include "graft/detail/fail.h"
#include "graft/internal/rounds.h"
#include "graft/model.h"
#include "model/check_model.h"
#include "model/intercepts.h"
#include "model/json_writer.h"
#include "model/nodes.h"
#include "model/weighted_trees.h"

namespace graft {
namespace {

Model WithoutRounds(Model model) {
  KeepRounds(model, 0);
  model.objective_state.clear();
  model.checkpoint.clear();
  return model;
}

// A tree for each of a tree's outputs. Its statistics are sums over those, so they are shared out.
void AppendScalarTrees(const Tree& tree, std::vector<Tree>& trees) {
  Tree scalar = tree;
  scalar.leaf_size = 1;
  scalar.values.resize(tree.nodes());
  for (float& gain : scalar.gain) gain /= static_cast<float>(tree.leaf_size);
  for (float& cover : scalar.cover) cover /= static_cast<float>(tree.leaf_size);
  for (int32_t k = 0; k < tree.leaf_size; ++k) {
    scalar.output = tree.output + k;
    for (int32_t node = 0; node < tree.nodes(); ++node)
      scalar.values[node] = ValuesAt(tree, node)[k];
    trees.push_back(scalar);
  }
}

// Whoever serves the model must turn names into codes, so the names stay as a note.
void DropDictionaries(Model& model) {
  std::vector<std::vector<std::string>> names;
  names.reserve(model.columns.size());
  for (Column& column : model.columns) names.push_back(std::exchange(column.categories, {}));
  if (std::ranges::any_of(names, [](const auto& list) { return !list.empty(); })) {
    model.attributes["graft.categories"] = json::ToText(names);
  }
  model.integer_categories.clear();
}

}  // namespace

Model Slice(const Model& model, int64_t begin, int64_t end, int64_t step) {
  const DefaultFloatEnvironment environment;
  CheckOutline(model);
  if (begin < 0 || begin > end || end > model.rounds()) {
    Fail("rounds {} to {} are not a range within the model's 0 to {}", begin, end, model.rounds());
  }
  if (step < 1) Fail("the step between rounds is {}, but must be at least 1", step);

  Model slice = WithoutRounds(model);
  for (int64_t round = begin; round < end; round += std::min(step, end)) {
    for (int64_t id = model.round_offsets[round]; id < model.round_offsets[round + 1]; ++id) {
      slice.trees.push_back(model.trees[id]);
      if (!model.tree_weights.empty()) slice.tree_weights.push_back(model.tree_weights[id]);
    }
    slice.round_offsets.push_back(std::ssize(slice.trees));
  }
  if (slice.rounds() == model.rounds()) slice.objective_state = model.objective_state;
  if (begin > 0) FoldIntercepts(model.intercepts, slice.trees, slice.tree_weights);
  // XGBoost's notes on early stopping count the old rounds.
  for (const char* key : {"best_iteration", "best_ntree_limit", "best_score"}) {
    slice.attributes.erase(key);
  }
  return slice;
}

Model Plain(const Model& model) {
  const DefaultFloatEnvironment environment;
  CheckModel(model);
  Model plain = WithoutRounds(model);
  if (model.link == Link::kSorted || model.link == Link::kGaps) {
    if (model.outputs() > 1) {
      Fail(
          "{} keeps its {} outputs in order, which no plainer objective does (train a model for "
          "each)",
          model.objective, model.outputs());
    }
    plain.link = Link::kIdentity;
  }
  for (int64_t round = 0; round < model.rounds(); ++round) {
    for (int64_t id = model.round_offsets[round]; id < model.round_offsets[round + 1]; ++id) {
      AppendScalarTrees(WeightedTree(model, id), plain.trees);
    }
    // XGBoost lists a round's trees by output.
    std::ranges::stable_sort(plain.trees.begin() + plain.round_offsets.back(), plain.trees.end(),
                             {}, &Tree::output);
    plain.round_offsets.push_back(std::ssize(plain.trees));
  }
  DropDictionaries(plain);
  // It would bring keys into the file that only training needs, and that Treelite refuses.
  std::erase(plain.parameters, Parameters::value_type("lambdarank_unbiased", "true"));
  return plain;
}

}  // namespace graft
