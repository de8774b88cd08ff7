#include "oracle/grow.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <numeric>

#include "graft/detail/random.h"
#include "oracle/sample.h"
#include "oracle/search.h"

namespace graft::oracle {
namespace {

using tree::Bounds;
using tree::Penalties;
using tree::Scale;
using tree::Sums;

float Stored(double value) {
  const auto stored = static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
  return stored == 0 ? 0 : stored;
}

struct Node {
  std::vector<int32_t> rows;
  std::vector<Bounds> bounds;       // for each output, in the search's units
  std::vector<int32_t> above = {};  // the features that its ancestors split on
  uint64_t path = 0;
  Split split = {};
  double gain = 0;  // 0 if it is not to split
  int32_t left = -1;
};

class Grower {
 public:
  Grower(const Task& task, const std::vector<bool>& sample)
      : task_(task),
        rules_(task.rules),
        outputs_(static_cast<int32_t>(task.gradients.size())),
        sample_(sample),
        wide_bits_(tree::WideBits(std::ssize(sample))),
        scale_(Scale::Fit(HighestExponent(Joined(task.gradients)),
                          HighestExponent(Joined(task.hessians)),
                          IsWide(task) ? wide_bits_ : tree::kNarrowBits)),
        penalties_(rules_, scale_) {
    for (int32_t k = 0; k < outputs_; ++k) {
      wide_.push_back(Scale::Fit(HighestExponent(task.gradients[k]),
                                 HighestExponent(task.hessians[k]), wide_bits_));
    }
  }

  Tree Grow(View<float> margins) {
    Node root{std::vector<int32_t>(sample_.size()), std::vector<Bounds>(outputs_)};
    std::iota(root.rows.begin(), root.rows.end(), 0);
    Add(root);
    rules_.symmetric() ? GrowLevels() : GrowNodes();
    Tree tree;
    tree.leaf_size = outputs_;
    for (const Node& node : nodes_) Write(node, tree, margins);
    return tree;
  }

 private:
  Sums Term(int32_t row, int32_t k, const Scale& scale) const {
    return sample_[row] ? scale.Round(task_.gradients[k][row], task_.hessians[k][row]) : Sums{};
  }

  Sums Total(const Node& node, int32_t k, const Scale& scale) const {
    Sums total;
    for (const int32_t row : node.rows) total += Term(row, k, scale);
    return total;
  }

  bool Full() const { return (std::ssize(nodes_) + 1) / 2 == rules_.max_leaves; }

  void GrowNodes() {
    for (Node* next = Next(); next != nullptr && !Full(); next = Next()) Divide(*next);
  }

  // Each leaf votes, with its gain, for every condition that is worth its while.
  void GrowLevels() {
    struct Votes {
      double gain = 0;
      Split condition;
      std::vector<size_t> leaves;
    };
    for (int64_t level = 0; level < rules_.max_depth; ++level) {
      std::map<std::tuple<int32_t, int32_t, bool>, Votes> all;
      for (size_t leaf = 0; leaf < nodes_.size(); ++leaf) {
        if (nodes_[leaf].left >= 0) continue;
        const double own = OwnScore(nodes_[leaf]);
        SearchNode(nodes_[leaf], [&](const Split& split) {
          if (Gain(own, split) == 0) return;
          Votes& votes = all[{split.feature, split.bin, split.missing_left}];
          votes.gain += Gain(own, split);
          votes.condition = split;
          votes.leaves.push_back(leaf);
        });
      }
      if (all.empty()) return;
      const Votes& best = std::ranges::max_element(all, {}, [](const auto& one) {
                            return one.second.gain;
                          })->second;
      for (const size_t leaf : best.leaves) {
        if (Full()) return;
        nodes_[leaf].split = best.condition;
        Divide(nodes_[leaf]);
      }
    }
  }

  // Nodes are made level by level under depthwise, so there the first is the shallowest.
  Node* Next() {
    Node* next = nullptr;
    for (Node& node : nodes_) {
      if (node.left >= 0 || node.gain == 0) continue;
      if (rules_.grow_policy == "depthwise") return &node;
      if (next == nullptr || node.gain > next->gain) next = &node;
    }
    return next;
  }

  void Divide(Node& parent) {
    Node left{{}, parent.bounds, parent.above, Derive(parent.path, 0)};
    left.above.push_back(parent.split.feature);
    Node right{{}, parent.bounds, left.above, Derive(parent.path, 1)};
    for (const int32_t row : parent.rows) {
      (GoesLeft(parent.split, row) ? left : right).rows.push_back(row);
    }
    const int direction = DirectionOf(task_, parent.split);
    for (int32_t k = 0; k < outputs_ && direction != 0; ++k) {
      const auto weight = [&](const Node& node) {
        return penalties_.Weight(Total(node, k, scale_), parent.bounds[k]);
      };
      Node& lower = direction > 0 ? left : right;
      Node& higher = direction > 0 ? right : left;
      const double between =
          weight(lower) > weight(higher) ? weight(parent) : (weight(left) + weight(right)) / 2;
      lower.bounds[k].upper = higher.bounds[k].lower = between;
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
    if (rules_.max_depth > 0 && std::ssize(node.above) == rules_.max_depth) return;
    SearchNode(node, [&](const Split& split) {
      if (split.Rank() < node.split.Rank()) node.split = split;
    });
    if (node.split.score > 0) node.gain = Gain(OwnScore(node), node.split);
  }

  void SearchNode(const Node& node, const Offer& offer) const {
    for (const int32_t feature : SampleFeatures(task_, node.path, node.above)) {
      Search(task_, penalties_, feature, Histograms(node, task_.features[feature]), offer);
    }
  }

  double OwnScore(const Node& node) const {
    double own = 0;
    for (int32_t k = 0; k < outputs_; ++k) {
      const Sums total = Total(node, k, scale_);
      own += IsPlain(task_)
                 ? penalties_.Score(total)
                 : std::abs(penalties_.ScoreAt(total, penalties_.Weight(total, node.bounds[k])));
    }
    return own;
  }

  // Or 0, if the split is not worth making.
  double Gain(double own, const Split& split) const {
    const double gain = IsPlain(task_) ? split.score - own : split.score;
    const double gamma = rules_.gamma * (scale_.g * scale_.g / scale_.h);
    return gain > 1e-12 * own && gain >= gamma ? gain : 0;
  }

  std::vector<Histogram> Histograms(const Node& node, const BinnedFeature& feature) const {
    std::vector<Histogram> all;
    for (int32_t k = 0; k < outputs_; ++k) {
      Histogram& one = all.emplace_back(std::vector<Sums>(feature.lower.size()));
      for (const int32_t row : node.rows) {
        (feature.bins[row] == kNoBin ? one.missing : one.bins[feature.bins[row]]) +=
            Term(row, k, scale_);
      }
      one.node = {std::accumulate(one.bins.begin(), one.bins.end(), one.missing), node.bounds[k]};
    }
    return all;
  }

  // All that the model keeps of a node comes from wide sums. These are its weight and its score.
  std::pair<double, double> Fit(const Node& node, int32_t k) const {
    const Scale& wide = wide_[k];
    const Penalties penalties(rules_, wide);
    const double to_wide = scale_.h / scale_.g * (wide.g / wide.h);
    const Sums total = Total(node, k, wide);
    const double weight =
        penalties.Weight(total, {node.bounds[k].lower * to_wide, node.bounds[k].upper * to_wide});
    return {weight * (wide.h / wide.g),
            penalties.ScoreAt(total, weight) * (wide.h / (wide.g * wide.g))};
  }

  void Write(const Node& node, Tree& tree, View<float> margins) const {
    const bool leaf = node.left < 0;
    double gain = 0;
    double cover = 0;
    for (int32_t k = 0; k < outputs_; ++k) {
      const auto [weight, score] = Fit(node, k);
      tree.values.push_back(Stored(
          leaf ? rules_.eta / static_cast<double>(rules_.num_parallel_tree) * weight : weight));
      cover += static_cast<double>(Total(node, k, wide_[k]).h) / wide_[k].h;
      if (leaf) {
        for (const int32_t row : node.rows) margins(row, k) += tree.values.back();
      } else {
        gain += Fit(nodes_[node.left], k).second + Fit(nodes_[node.left + 1], k).second - score;
      }
    }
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
    tree.gain.push_back(Stored(gain));
    tree.cover.push_back(Stored(cover));
  }

  const Task& task_;
  const Rules& rules_;
  int32_t outputs_;
  const std::vector<bool>& sample_;
  int wide_bits_;
  std::vector<Scale> wide_;  // for each output
  Scale scale_;              // the search's
  Penalties penalties_;
  std::vector<Node> nodes_;
};

}  // namespace

Grown Grow(Task task, View<float> margins) {
  const std::vector<bool> sample = SampleRows(task);
  return {Grower(task, sample).Grow(margins), IsWide(task)};
}

}  // namespace graft::oracle
