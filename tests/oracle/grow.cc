#include "oracle/grow.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <tuple>

#include "tree/gain.h"
#include "tree/random.h"

namespace graft::oracle {
namespace {

using tree::Penalties;
using tree::Scale;
using tree::Sums;

int HighestExponent(std::span<const float> values) {
  int highest = FLT_MIN_EXP - 2;
  for (const float value : values) {
    if (std::isnormal(value)) highest = std::max(highest, std::ilogb(value));
  }
  return highest;
}

// Whether the values lie, on average, more than ten powers of two below the largest.
bool SpreadsWidely(std::span<const float> values) {
  const int highest = HighestExponent(values);
  int64_t excess = 0;
  for (const float value : values) {
    if (std::isnormal(value)) excess += highest - std::ilogb(value) - 10;
  }
  return excess > 0;
}

// Whether over one row in 64 has a Hessian that is positive, but under four narrow units.
bool HasLightMinority(std::span<const float> hessians) {
  const double limit = std::ldexp(3.5, HighestExponent(hessians) - (tree::kNarrowBits - 1));
  return 64 * std::ranges::count_if(hessians, [&](float h) { return h > 0 && h < limit; }) >
         std::ssize(hessians);
}

std::vector<int32_t> Keep(std::vector<int32_t> features, double share, uint64_t key) {
  std::ranges::sort(features, {}, [&](int32_t feature) { return Draw(key, feature); });
  features.resize(std::max<size_t>(1, static_cast<float>(share * std::ssize(features))));
  return features;
}

float Stored(double value) {
  const auto stored = static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
  return stored == 0 ? 0 : stored;
}

struct Split {
  double score = 0;
  int32_t feature = 0;
  int32_t bin = 0;  // of a number, the first on the right; else the last category to be put there
  bool heavy_end = false;
  bool missing_left = false;
  std::vector<int32_t> categories = {};  // those on the right

  // The lowest is the best.
  auto Rank() const { return std::tuple(-score, feature, bin, heavy_end, missing_left); }
};

struct Node {
  std::vector<int32_t> rows;
  int64_t depth = 0;
  uint64_t path = 0;
  Split split = {};
  double gain = 0;  // 0 if it is not to split
  int32_t left = -1;
};

class Grower {
 public:
  explicit Grower(const Task& task)
      : task_(task),
        options_(task.options),
        sample_(tree::Subset::WithChance(Derive(task.key, Purpose::kRows), options_.subsample)),
        wide_(Fit(tree::WideBits(std::ssize(task.gradients)))),
        scale_(IsWide(task) ? wide_ : Fit(tree::kNarrowBits)),
        penalties_(options_, scale_) {}

  Tree Grow() {
    Node root{std::vector<int32_t>(task_.gradients.size())};
    std::iota(root.rows.begin(), root.rows.end(), 0);
    Add(root);
    for (int64_t leaves = 1; leaves != options_.max_leaves; ++leaves) {
      Node* next = Next();
      if (next == nullptr) break;
      Divide(*next);
    }
    Tree tree;
    for (const Node& node : nodes_) Write(node, tree);
    return tree;
  }

 private:
  Scale Fit(int bits) const {
    return Scale::Fit(HighestExponent(task_.gradients), HighestExponent(task_.hessians), bits);
  }

  Sums Term(int32_t row, const Scale& scale) const {
    return sample_.Has(row) ? scale.Round(task_.gradients[row], task_.hessians[row]) : Sums{};
  }

  Sums Total(const Node& node, const Scale& scale) const {
    Sums total;
    for (const int32_t row : node.rows) total += Term(row, scale);
    return total;
  }

  // Nodes are made level by level under depthwise, so there the first is the shallowest.
  Node* Next() {
    Node* next = nullptr;
    for (Node& node : nodes_) {
      if (node.left >= 0 || node.gain == 0) continue;
      if (options_.grow_policy == "depthwise") return &node;
      if (next == nullptr || node.gain > next->gain) next = &node;
    }
    return next;
  }

  void Divide(Node& parent) {
    Node left{{}, parent.depth + 1, Derive(parent.path, 0)};
    Node right{{}, parent.depth + 1, Derive(parent.path, 1)};
    for (const int32_t row : parent.rows) {
      (GoesLeft(parent.split, row) ? left : right).rows.push_back(row);
    }
    parent.left = static_cast<int32_t>(nodes_.size());
    Add(left);
    Add(right);
  }

  bool GoesLeft(const Split& split, int32_t row) const {
    const BinnedFeature& feature = task_.features[split.feature];
    const int32_t bin = feature.bins[row];
    if (bin == kNoBin) return split.missing_left;
    return feature.categorical ? std::ranges::count(split.categories, bin) == 0 : bin < split.bin;
  }

  void Add(const Node& made) {
    Node& node = nodes_.emplace_back(made);
    if (options_.max_depth > 0 && node.depth == options_.max_depth) return;
    for (const int32_t feature : Features(node)) Search(feature, node);
    if (node.split.score == 0) return;
    const double own = penalties_.Score(Total(node, scale_));
    const double gain = node.split.score - own;
    const double gamma = options_.gamma * (scale_.g * scale_.g / scale_.h);
    if (gain > 1e-12 * own && gain >= gamma) node.gain = gain;
  }

  std::vector<int32_t> Features(const Node& node) const {
    std::vector<int32_t> features(task_.features.size());
    std::iota(features.begin(), features.end(), 0);
    features = Keep(features, options_.colsample_bytree, Derive(task_.key, Purpose::kTreeColumns));
    features = Keep(features, options_.colsample_bylevel,
                    Derive(Derive(task_.key, Purpose::kLevelColumns), node.depth));
    return Keep(features, options_.colsample_bynode,
                Derive(Derive(task_.key, Purpose::kNodeColumns), node.path));
  }

  // Improves the node's split, if this feature can.
  void Search(int32_t index, Node& node) const {
    const BinnedFeature& feature = task_.features[index];
    std::vector<Sums> bins(feature.lower.size());
    Sums missing;
    for (const int32_t row : node.rows) {
      (feature.bins[row] == kNoBin ? missing : bins[feature.bins[row]]) += Term(row, scale_);
    }
    const Sums total = std::accumulate(bins.begin(), bins.end(), missing);
    Split split{.feature = index};
    const auto offer = [&](int32_t bin, const Sums& present_right) {
      for (const bool missing_left : {false, true}) {
        const Sums right = missing_left ? present_right : present_right + missing;
        split.score = penalties_.Score(total.g - right.g, total.h - right.h, right.g, right.h);
        split.bin = bin;
        split.missing_left = missing_left;
        if (split.score > 0 && split.Rank() < node.split.Rank()) node.split = split;
      }
    };

    if (!feature.categorical) {
      Sums right;
      for (int32_t bin = std::ssize(bins) - 1; bin >= 0; --bin) offer(bin, right += bins[bin]);
      return;
    }
    std::vector<int32_t> categories = ByWeight(bins);
    if (std::ssize(bins) < options_.max_cat_to_onehot) {
      for (const int32_t category : categories) {
        split.categories = {category};
        offer(category, bins[category]);
      }
      return;
    }
    for (const bool heavy_end : {false, true}) {
      split = {.feature = index, .heavy_end = heavy_end};
      Sums right;
      for (const int32_t category : categories) {
        if (std::ssize(split.categories) + 1 == options_.max_cat_threshold) break;
        split.categories.push_back(category);
        offer(category, right += bins[category]);
      }
      std::ranges::reverse(categories);
    }
  }

  // The categories that have rows. One that is too light to be a child weighs zero.
  std::vector<int32_t> ByWeight(const std::vector<Sums>& bins) const {
    std::vector<int32_t> categories;
    for (int32_t bin = 0; bin < std::ssize(bins); ++bin) {
      if (!bins[bin].empty()) categories.push_back(bin);
    }
    std::ranges::stable_sort(categories, {}, [&](int32_t bin) {
      const bool light = static_cast<double>(bins[bin].h) < penalties_.least();
      return light ? 0 : static_cast<float>(penalties_.Weight(bins[bin]));
    });
    return categories;
  }

  // All that the model keeps of a node comes from wide sums.
  void Write(const Node& node, Tree& tree) const {
    const Penalties penalties(options_, wide_);
    const Sums total = Total(node, wide_);
    const bool leaf = node.left < 0;
    const double weight = total.h == 0 ? 0 : penalties.Weight(total) * (wide_.h / wide_.g);
    const double gain = leaf ? 0
                             : penalties.Score(Total(nodes_[node.left], wide_)) +
                                   penalties.Score(Total(nodes_[node.left + 1], wide_)) -
                                   penalties.Score(total);
    Split split = leaf ? Split{} : node.split;
    std::ranges::sort(split.categories);
    const BinnedFeature& feature = task_.features[split.feature];

    tree.left.push_back(node.left);
    tree.right.push_back(leaf ? -1 : node.left + 1);
    tree.feature.push_back(split.feature);
    tree.threshold.push_back(leaf || feature.categorical ? 0 : feature.lower[split.bin]);
    tree.missing_left.push_back(split.missing_left ? 1 : 0);
    tree.categories.insert(tree.categories.end(), split.categories.begin(), split.categories.end());
    tree.category_offsets.push_back(std::ssize(tree.categories));
    tree.values.push_back(Stored(leaf ? options_.eta * weight : weight));
    tree.gain.push_back(Stored(gain * (wide_.h / (wide_.g * wide_.g))));
    tree.cover.push_back(Stored(static_cast<double>(total.h) / wide_.h));
    if (!leaf) return;
    for (const int32_t row : node.rows) task_.margins[row] += tree.values.back();
  }

  const Task& task_;
  const tree::GrowthOptions& options_;
  tree::Subset sample_;
  Scale wide_;
  Scale scale_;  // the search's
  Penalties penalties_;
  std::vector<Node> nodes_;
};

}  // namespace

bool IsWide(const Task& task) {
  if (task.options.gradient_width != "auto") return task.options.gradient_width == "wide";
  return task.gradients.size() < 4096 || SpreadsWidely(task.gradients) ||
         SpreadsWidely(task.hessians) || HasLightMinority(task.hessians);
}

Tree Grow(const Task& task) { return Grower(task).Grow(); }

}  // namespace graft::oracle
