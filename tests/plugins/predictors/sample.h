// Seeded random forests and rows, and what a naive walk predicts for them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "graft/predictor.h"

namespace graft::test {

struct Shape {
  enum Growth { kAnyLeaf, kLevelByLevel, kNewestLeaf };

  int32_t rows = 700;
  int32_t features = 21;
  int32_t spacing = 1;      // feature f is column f * spacing
  double stored = 0.8;      // the share of the cells
  int32_t thresholds = 40;  // about how many a feature may have
  int32_t categorical = 0;  // the first so many features
  int32_t codes = 20;       // of each of those
  int32_t code_step = 1;
  int32_t trees = 23;
  int32_t leaves = 40;  // of the first tree; the others have up to as many
  Growth growth = kAnyLeaf;
  int32_t outputs = 1;
  int32_t max_leaf_size = 1;
  int32_t bare_leaves = 0;  // in a hundred, about how many have no cover

  int64_t columns() const { return int64_t{features - 1} * spacing + 1; }
};

struct Sample {
  explicit Sample(const Shape& shape);

  Forest forest(Link link = Link::kIdentity) const { return {trees, base_scores, link}; }
  std::optional<float> Cell(int64_t row, int32_t feature) const {
    return cells[row * shape.features + feature];
  }
  bool GoesLeft(const Tree& tree, int32_t node, int64_t row, bool absent_is_zero = false) const;
  int32_t Leaf(const Tree& tree, int64_t row, bool absent_is_zero = false) const;
  // Rows x outputs, row by row, with the base scores as the starting margins.
  std::vector<float> NaiveMargins(bool absent_is_zero = false) const;

  Shape shape;
  std::vector<Tree> trees;
  std::vector<float> base_scores;
  std::vector<std::optional<float>> cells;  // rows x features; a stored one may be NaN
};

}  // namespace graft::test
