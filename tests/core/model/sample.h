// Small models for the tests of the model file.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "graft/model.h"

namespace graft::test {

// Node 0 tests column 0 against the threshold, and node 2 sends categories 0 and 2 right.
inline Tree SampleTree(float threshold = 0.5F) {
  return {.left = {1, -1, 3, -1, -1},
          .right = {2, -1, 4, -1, -1},
          .feature = {0, 0, 1, 0, 0},
          .threshold = {threshold, 0, 0, 0, 0},
          .missing_left = {1, 0, 0, 0, 0},
          .category_offsets = {0, 0, 0, 2, 2, 2},
          .categories = {0, 2},
          .values = {0.25F, -1, 1.5F, 2, 3},
          .gain = {7, 0, 4, 0, 0},
          .cover = {10, 4, 6, 1, 5}};
}

inline Model SampleModel(float threshold = 0.5F) {
  Model model;
  model.columns = {{"age"}, {"wood", true, {"ash", "elm", "oak"}}};
  model.objective = "reg:squarederror";
  model.base_scores = {0.75F};
  model.trees = {SampleTree(threshold)};
  model.round_offsets = {0, 1};
  return model;
}

// Two rounds of the sample's tree, with two values a node, and weighted.
inline Model VectorModel() {
  Model model = SampleModel();
  model.base_scores = {0.5F, -0.5F};
  model.trees[0].leaf_size = 2;
  model.trees[0].values = {0, 0, -1, -10, 1, 1, 2, 20, 3, 30};
  model.trees.push_back(model.trees[0]);
  model.tree_weights = {0.5F, 0.25F};
  model.round_offsets = {0, 1, 2};
  return model;
}

// The model's file, with the first `from` changed to `to`.
inline std::string EditedSample(std::string_view from, std::string_view to,
                                const Model& model = SampleModel()) {
  std::string json = ToJson(model);
  const size_t at = json.find(from);
  if (at == std::string::npos) throw std::logic_error("the sample has no " + std::string(from));
  return json.replace(at, from.size(), to);
}

}  // namespace graft::test
