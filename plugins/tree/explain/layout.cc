#include "tree/explain/layout.h"

#include <algorithm>
#include <limits>
#include <map>
#include <span>

#include "tree/explain/quadrature.h"

namespace graft::tree {
namespace {

constexpr int32_t kNone = ShapSplit::kNone;

// A row's way is kept in the sign of a share, which therefore cannot be zero.
constexpr double kLeastShare = 1e-12;

// A cover that is negative or not a number counts as zero.
double Weight(float cover) {
  return cover > 0 ? std::min(cover, std::numeric_limits<float>::max()) : 0;
}

// One node of the tree in hand.
struct Visit {
  int32_t left = 0;  // its child's place in the tree; zero at a leaf
  int32_t slot = 0;
  int32_t splits = 0;  // itself and those below
  double share = 1;
  double mean = 0;

  int32_t parent = kNone;
  int32_t split = 0;  // its place in the layout
  int32_t frame = 0;
  int32_t columns = 0;  // the distinct ones on the path, with its own
  double passed = 1;    // the product of the shares that the path took at splits on its slot
};

class Builder {
 public:
  explicit Builder(const FlatForest& forest) : forest_(forest), view_(forest.View()) {}

  // Returns the tree's mean leaf.
  double AddTree(int32_t tree, int32_t output) {
    Climb(tree, output);
    const auto first = static_cast<int32_t>(splits.size());
    splits.resize(first + visits_[0].splits);
    visits_[0].split = first;
    int32_t columns = 0;
    for (int32_t place = 0; place < std::ssize(visits_); ++place) {
      if (visits_[place].left == 0) continue;
      AddSplit(place, forest_.Nodes(tree)[place]);
      columns = std::max(columns, visits_[place].columns);
    }
    // With d columns on a path, the integrand has degree d - 1.
    if (columns > 0) AddCurves(CeilDiv(columns, 2));
    return visits_[0].mean;
  }

  std::vector<ShapSplit> splits;
  std::vector<CurvePoint> curves;
  int32_t levels = 0;
  int32_t points = 0;

 private:
  struct Rule {
    std::vector<QuadraturePoint> points;
    int64_t curve = 0;
  };

  // Children come after their parents, so one pass backwards finds all that depends on them.
  void Climb(int32_t tree, int32_t output) {
    const std::span<const Node> nodes = forest_.Nodes(tree);
    const float* covers = &forest_.covers[forest_.roots[tree]];
    visits_.assign(nodes.size(), {});
    for (int32_t place = std::ssize(nodes) - 1; place >= 0; --place) {
      Visit& visit = visits_[place];
      if (nodes[place].is_leaf()) {
        const float number = nodes[place].number();
        visit.mean = forest_.has_vectors() ? view_.LeafVector(tree, number)[output] : number;
        continue;
      }
      const FlatSplit split = forest_.Unpack(nodes[place]);
      visit.left = place + split.jump;
      visit.slot = split.slot;
      visit.splits = 1;
      const double both = Weight(covers[visit.left]) + Weight(covers[visit.left + 1]);
      for (const int32_t child : {visit.left, visit.left + 1}) {
        Visit& below = visits_[child];
        below.parent = place;
        below.share = both > 0 ? std::max(Weight(covers[child]) / both, kLeastShare) : 0.5;
        visit.mean += below.share * below.mean;
        visit.splits += below.splits;
      }
    }
  }

  void AddSplit(int32_t place, Node node) {
    Visit& visit = visits_[place];
    int32_t turn = place;
    while (turn != 0 && visits_[visits_[turn].parent].slot != visit.slot)
      turn = visits_[turn].parent;
    const bool repeats = turn != 0;
    if (repeats) visit.passed = visits_[visits_[turn].parent].passed * visits_[turn].share;
    if (!repeats) ++visit.columns;

    const int32_t level = visit.frame / 2;
    levels = std::max(levels, level + 1);
    const auto branch = [&](int32_t side, int32_t split) {
      Visit& child = visits_[visit.left + side];
      child.split = split;
      child.frame = 2 * (level + 1) + side;
      child.columns = visit.columns;
      return ShapSplit::Branch{static_cast<float>(child.share), static_cast<float>(child.mean),
                               child.left == 0 ? kNone : split};
    };
    splits[visit.split] = {.node = node,
                           .branches = {branch(0, visit.split + 1),
                                        branch(1, visit.split + 1 + visits_[visit.left].splits)},
                           .slot = visit.slot,
                           .parent = place == 0 ? kNone : visits_[visit.parent].split,
                           .last = visit.split + visit.splits - 1,
                           .frame = visit.frame,
                           .earlier = repeats ? visits_[turn].frame : kNone,
                           .points = 0,
                           .curve = 0};
  }

  void AddCurves(int32_t count) {
    points = std::max(points, count);
    Rule& rule = rules_[count];
    if (rule.points.empty()) {
      rule.points = GaussLegendre(count);
      rule.curve = AddCurve(rule, 1);
      for (const auto& point : rule.points) curves.push_back({static_cast<float>(point.weight), 0});
    }
    for (const Visit& visit : visits_) {
      if (visit.left == 0) continue;
      ShapSplit& split = splits[visit.split];
      split.points = count;
      split.curve = split.earlier == kNone ? rule.curve : AddCurve(rule, visit.passed);
    }
  }

  // A row passes the earlier splits on a column surely if that is known, and else by their shares.
  // Bayes' rule gives the rest.
  int64_t AddCurve(const Rule& rule, double passed) {
    const int64_t first = std::ssize(curves);
    for (const QuadraturePoint& point : rule.points) {
      const double chance = point.place + (1 - point.place) * passed;
      curves.push_back({static_cast<float>(point.place / chance),
                        static_cast<float>(passed / (chance * chance))});
    }
    return first;
  }

  const FlatForest& forest_;
  ForestView view_;
  std::vector<Visit> visits_;
  std::map<int32_t, Rule> rules_;
};

// The least splits in a grove, given those of its output. There must be enough to repay clearing
// its sums and adding them to the others'. A path alone is too short for that.
int64_t GroveSplits(ShapLayout::Method method, int64_t slots, int64_t splits) {
  constexpr int64_t kLeastSplits = 1024;
  constexpr int64_t kMostGroves = 64;
  if (method == ShapLayout::kPaths) return splits;
  const int64_t splits_a_term = method == ShapLayout::kPairs ? 1 : 8;
  return std::max(
      {kLeastSplits, splits_a_term * ShapLayout::Terms(method, slots), splits / kMostGroves});
}

}  // namespace

ShapLayout::ShapLayout(Context context, const FlatForest& forest)
    : splits_(context), curves_(context), means_(context) {
  if (forest.slots() > 0 && std::ranges::none_of(forest.covers, Weight)) {
    throw Error(
        "contributions need each node's cover (sum_hessian), and the model's are all zero (restore "
        "them by training with process_type=update and updater=refresh)");
  }
  Builder builder(forest);
  builder.splits.reserve(forest.nodes.size() / 2 * (forest.outputs() / forest.groups()));
  std::vector<float> means;
  std::vector<Grove> outputs;
  for (int32_t output = 0; output < forest.outputs(); ++output) {
    const int32_t group = forest.has_vectors() ? 0 : output;
    const auto begin = static_cast<int32_t>(builder.splits.size());
    double mean = 0;
    for (int32_t tree = forest.first_trees[group]; tree < forest.first_trees[group + 1]; ++tree) {
      mean += builder.AddTree(tree, output);
    }
    means.push_back(static_cast<float>(mean));
    outputs.push_back({begin, static_cast<int32_t>(builder.splits.size())});
  }
  splits_.Upload(builder.splits);
  curves_.Upload(builder.curves);
  means_.Upload(means);
  levels_ = builder.levels;
  points_ = builder.points;

  for (const Method method : {kPaths, kValues, kPairs}) {
    std::vector<Grove> groves;
    std::vector<int32_t> first_groves = {0};
    for (const auto [begin, end] : outputs) {
      const int64_t least = GroveSplits(method, forest.slots(), end - begin);
      groves.push_back({begin, begin});
      for (int32_t root = begin; root < end; root = groves.back().end) {
        if (root - groves.back().begin >= least) groves.push_back({root, root});
        groves.back().end = builder.splits[root].last + 1;
      }
      first_groves.push_back(static_cast<int32_t>(groves.size()));
    }
    divisions_.push_back({{context, groves}, {context, first_groves}});
  }
}

}  // namespace graft::tree
