#include "plugins/predictors/sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <limits>
#include <random>
#include <set>

namespace graft::test {
namespace {

using Limits = std::numeric_limits<float>;

constexpr std::array kEdges{0.0F,
                            -0.0F,
                            Limits::denorm_min(),
                            Limits::lowest(),
                            Limits::max(),
                            Limits::infinity(),
                            -Limits::infinity()};

class Dice {
 public:
  explicit Dice(const Shape& shape) : shape_(shape) {}

  int32_t Below(int64_t limit) { return static_cast<int32_t>(engine_() % limit); }
  // Of very different sizes, so that the order of a sum shows in its bits.
  float Weight() { return std::ldexp(static_cast<float>(Below(20001) - 10000) / 9973, -Below(9)); }
  int32_t Code() { return Below(shape_.codes) * shape_.code_step; }

  // Cells and thresholds come from one grid, so that they are often equal.
  float Number() {
    if (Below(25) == 0) return kEdges.at(Below(kEdges.size()));
    return static_cast<float>(2 * Below(shape_.thresholds) - shape_.thresholds) / 8;
  }

  float Cell(int32_t feature) {
    if (Below(12) == 0) return Limits::quiet_NaN();
    if (feature >= shape_.categorical) return Number() + (Below(2) == 0 ? 0 : 0.1F);
    constexpr std::array kStrange{-1.0F, -0.5F, 0x1p24F, 0x1p32F, Limits::infinity()};
    if (Below(10) == 0) return kStrange.at(Below(kStrange.size()));
    constexpr std::array kOffsets{0.0F, 0.0F, 0.0F, 0.0F, 0.5F, 1.0F, 128.0F, 256.0F};
    const auto code = static_cast<float>(Code());
    return code + kOffsets.at(Below(kOffsets.size()));
  }

 private:
  const Shape& shape_;
  std::mt19937 engine_{7};
};

// Half of the right children are numbered before their siblings.
void Grow(Tree& tree, int32_t leaves, Shape::Growth growth, Dice& dice) {
  tree.left = tree.right = std::vector<int32_t>(2 * leaves - 1, -1);
  std::deque<int32_t> open = {0};
  for (int32_t next = 1; next < tree.nodes(); next += 2) {
    if (growth == Shape::kAnyLeaf) std::swap(open.front(), open[dice.Below(std::ssize(open))]);
    if (growth == Shape::kNewestLeaf) std::swap(open.front(), open.back());
    const int32_t flip = dice.Below(2);
    tree.left[open.front()] = next + flip;
    tree.right[open.front()] = next + 1 - flip;
    open.pop_front();
    open.insert(open.end(), {next, next + 1});
  }
}

Tree RandomTree(const Shape& shape, int32_t leaves, Dice& dice) {
  Tree tree;
  tree.leaf_size = 1 + dice.Below(shape.max_leaf_size);
  tree.output = dice.Below(shape.outputs - tree.leaf_size + 1);
  Grow(tree, leaves, shape.growth, dice);
  for (int32_t node = 0; node < tree.nodes(); ++node) {
    const int32_t feature = dice.Below(shape.features);
    tree.feature.push_back(feature * shape.spacing);
    tree.threshold.push_back(dice.Number());
    tree.missing_left.push_back(dice.Below(2));
    if (!tree.IsLeaf(node) && feature < shape.categorical && dice.Below(10) > 0) {
      std::set<int32_t> codes;
      for (int32_t count = dice.Below(shape.codes); count >= 0; --count) codes.insert(dice.Code());
      tree.categories.insert(tree.categories.end(), codes.begin(), codes.end());
    }
    tree.category_offsets.push_back(std::ssize(tree.categories));
    for (int32_t k = 0; k < tree.leaf_size; ++k) tree.values.push_back(dice.Weight());
  }
  tree.gain = tree.cover = std::vector<float>(tree.nodes());
  for (int32_t node = tree.nodes() - 1; node >= 0; --node) {
    if (!tree.IsLeaf(node)) {
      tree.cover[node] = tree.cover[tree.left[node]] + tree.cover[tree.right[node]];
    } else if (dice.Below(100) >= shape.bare_leaves) {
      tree.cover[node] = static_cast<float>(1 << dice.Below(10));
    }
  }
  return tree;
}

bool SendsLeft(const Tree& tree, int32_t node, float cell) {
  if (std::isnan(cell)) return tree.missing_left[node] != 0;
  if (tree.Categories(node).empty()) {
    return std::clamp(cell, Limits::lowest(), Limits::max()) < tree.threshold[node];
  }
  return cell < 0 ||
         std::ranges::none_of(
             tree.Categories(node),
             [&](int32_t code) { return static_cast<float>(code) == std::floor(cell); });
}

}  // namespace

Sample::Sample(const Shape& shape) : shape(shape) {
  Dice dice(shape);
  for (int32_t index = 0; index < shape.trees; ++index) {
    const int32_t leaves = index == 0 ? shape.leaves : 1 + dice.Below(shape.leaves);
    trees.push_back(RandomTree(shape, index == 2 ? 1 : leaves, dice));
  }
  for (int32_t k = 0; k < shape.outputs; ++k) base_scores.push_back(dice.Weight());
  cells.resize(int64_t{shape.rows} * shape.features);
  for (size_t index = 0; index < cells.size(); ++index) {
    if (dice.Below(1000) < 1000 * shape.stored) cells[index] = dice.Cell(index % shape.features);
  }
}

bool Sample::GoesLeft(const Tree& tree, int32_t node, int64_t row, bool absent_is_zero) const {
  const float absent = absent_is_zero ? 0 : Limits::quiet_NaN();
  return SendsLeft(tree, node, Cell(row, tree.feature[node] / shape.spacing).value_or(absent));
}

int32_t Sample::Leaf(const Tree& tree, int64_t row, bool absent_is_zero) const {
  int32_t node = 0;
  while (!tree.IsLeaf(node)) {
    node = GoesLeft(tree, node, row, absent_is_zero) ? tree.left[node] : tree.right[node];
  }
  return node;
}

std::vector<float> Sample::NaiveMargins(bool absent_is_zero) const {
  std::vector<float> margins;
  for (int64_t row = 0; row < shape.rows; ++row) {
    margins.insert(margins.end(), base_scores.begin(), base_scores.end());
    for (const Tree& tree : trees) {
      const int32_t node = Leaf(tree, row, absent_is_zero);
      for (int32_t k = 0; k < tree.leaf_size; ++k) {
        margins[row * shape.outputs + tree.output + k] += tree.values[node * tree.leaf_size + k];
      }
    }
  }
  return margins;
}

}  // namespace graft::test
