#include "plugins/predictors/shapley.h"

#include <bit>
#include <cmath>
#include <span>

namespace graft::test {
namespace {

// One output of one row. A set of features has a bit for each.
struct Game {
  // The expected leaf below a node, if only the features in `known` are.
  double Expected(const Tree& tree, int32_t node, uint32_t known) const {
    const int32_t k = output - tree.output;
    if (k < 0 || k >= tree.leaf_size) return 0;
    if (tree.IsLeaf(node)) return tree.values[node * tree.leaf_size + k];
    if (known != 0 && (known >> tree.feature[node] / sample.shape.spacing & 1) != 0) {
      return Expected(tree, Next(tree, node), known);
    }
    const double whole = tree.cover[node];
    const double left = whole > 0 ? tree.cover[tree.left[node]] / whole : 0.5;
    return left * Expected(tree, tree.left[node], known) +
           (1 - left) * Expected(tree, tree.right[node], known);
  }

  int32_t Next(const Tree& tree, int32_t node) const {
    return sample.GoesLeft(tree, node, row, absent_is_zero) ? tree.left[node] : tree.right[node];
  }

  double Worth(uint32_t known) const {
    double sum = sample.base_scores[output];
    for (const Tree& tree : sample.trees) sum += Expected(tree, 0, known);
    return sum;
  }

  std::vector<double> Worths() const {
    std::vector<double> worths(size_t{1} << sample.shape.features);
    for (uint32_t known = 0; known < worths.size(); ++known) worths[known] = Worth(known);
    return worths;
  }

  const Sample& sample;
  bool absent_is_zero;
  int64_t row;
  int32_t output;
};

// The mean of `gain(set)` over the orders in which the players could join, where `group` counts as
// one player and `set` is those before it.
double MeanGain(int32_t features, uint32_t group, const auto& gain) {
  const int others = features - std::popcount(group);
  double sum = 0;
  for (uint32_t set = 0; set < 1U << features; ++set) {
    if ((set & group) != 0) continue;
    const int before = std::popcount(set);
    sum += gain(set) * std::tgamma(before + 1) * std::tgamma(others - before + 1);
  }
  return sum / std::tgamma(others + 2);
}

double Value(std::span<const double> worths, int32_t features, uint32_t a) {
  return MeanGain(features, a, [&](uint32_t set) { return worths[set | a] - worths[set]; });
}

// `fill(game, values)` gets `size` zeros. The bias goes in the last.
std::vector<double> ForEachGame(const Sample& sample, bool absent_is_zero, int64_t size,
                                const auto& fill) {
  std::vector<double> all;
  for (int64_t row = 0; row < sample.shape.rows; ++row) {
    for (int32_t output = 0; output < sample.shape.outputs; ++output) {
      const Game game{sample, absent_is_zero, row, output};
      all.resize(all.size() + size);
      fill(game, std::span(all).last(size));
      all.back() = game.Worth(0);
    }
  }
  return all;
}

}  // namespace

std::vector<double> ShapleyValues(const Sample& sample, bool absent_is_zero) {
  const Shape& shape = sample.shape;
  const auto fill = [&](const Game& game, std::span<double> values) {
    const std::vector<double> worths = game.Worths();
    for (int32_t i = 0; i < shape.features; ++i) {
      values[i * shape.spacing] = Value(worths, shape.features, 1U << i);
    }
  };
  return ForEachGame(sample, absent_is_zero, shape.columns() + 1, fill);
}

std::vector<double> ShapleyInteractions(const Sample& sample, bool absent_is_zero) {
  const Shape& shape = sample.shape;
  const int64_t line = shape.columns() + 1;
  const auto fill = [&](const Game& game, std::span<double> values) {
    const std::vector<double> worths = game.Worths();
    for (int32_t i = 0; i < shape.features; ++i) {
      const auto own = values.subspan(i * shape.spacing * line, line);
      const uint32_t a = 1U << i;
      own[i * shape.spacing] = Value(worths, shape.features, a);
      for (int32_t j = 0; j < shape.features; ++j) {
        if (j == i) continue;
        const uint32_t b = 1U << j;
        own[j * shape.spacing] = MeanGain(shape.features, a | b, [&](uint32_t set) {
          return (worths[set | a | b] - worths[set | a] - worths[set | b] + worths[set]) / 2;
        });
        own[i * shape.spacing] -= own[j * shape.spacing];
      }
    }
  };
  return ForEachGame(sample, absent_is_zero, line * line, fill);
}

std::vector<double> PathAttributions(const Sample& sample, bool absent_is_zero) {
  const auto fill = [&](const Game& game, std::span<double> values) {
    for (const Tree& tree : sample.trees) {
      for (int32_t node = 0; !tree.IsLeaf(node); node = game.Next(tree, node)) {
        values[tree.feature[node]] +=
            game.Expected(tree, game.Next(tree, node), 0) - game.Expected(tree, node, 0);
      }
    }
  };
  return ForEachGame(sample, absent_is_zero, sample.shape.columns() + 1, fill);
}

}  // namespace graft::test
