#include "tree/grower.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <ranges>
#include <tuple>
#include <utility>

#include "graft/detail/limits.h"

namespace graft::tree {
namespace {

// A gain below this share of the node's own score is rounding error.
constexpr double kLeastRelativeGain = 1e-12;
// In planning for memory, the depth of a tree that has no limit.
constexpr int64_t kUsualDepth = 32;

}  // namespace

Grower::Grower(Backend& backend, HistogramPool& pool, const GrowthOptions& options,
               const Constraints& constraints, const TreePlan& plan, ColumnSampler& sampler)
    : backend_(backend),
      pool_(pool),
      options_(options),
      constraints_(constraints),
      plan_(plan),
      penalties_(plan.rules.penalties),
      sampler_(sampler) {}

std::vector<int32_t> Grower::Grow() {
  pool_.ReturnAll();
  // Depth first, a level holds a histogram. Best first, a leaf does.
  const int64_t levels = LevelsToSearch(0);
  pool_.Require(options_.max_leaves == 0
                    ? levels
                    : std::min(options_.max_leaves, int64_t{1} << (levels - 1)));
  std::vector<Target> targets;
  for (const Gradients& gradients : plan_.gradients) targets.push_back({gradients.total, {}});
  AddNode(-1, 0, std::move(targets));
  nodes_[0].histogram = pool_.Take();
  backend_.Start(plan_, nodes_[0]);
  Judge(0, std::numeric_limits<double>::infinity());
  if (options_.max_leaves == 0) ExpandAll();

  // Of equal priorities, the node that joined the tree first goes first.
  std::priority_queue<std::tuple<double, int64_t, int32_t>> waiting;
  int64_t joined = 0;
  const auto join = [&](int32_t node) {
    if (prospects_[node].splits) waiting.emplace(prospects_[node].priority, -joined++, node);
  };
  std::vector<int32_t> turns;
  for (join(0); !waiting.empty() && std::ssize(turns) + 1 != options_.max_leaves;) {
    const int32_t node = std::get<2>(waiting.top());
    waiting.pop();
    if (nodes_[node].left < 0) ExpandAhead(node, options_.max_leaves - 1 - std::ssize(turns));
    turns.push_back(node);
    prospects_[node].taken = true;
    join(nodes_[node].left);
    join(nodes_[node].left + 1);
  }
  return turns;
}

std::vector<int32_t> Grower::Prune(std::vector<int32_t> turns, double gamma) const {
  std::vector<bool> kept(nodes_.size());
  for (const int32_t node : std::views::reverse(turns)) {
    const int32_t left = nodes_[node].left;
    kept[node] = kept[left] || kept[left + 1] || Reaches(prospects_[node].gain, gamma);
  }
  std::erase_if(turns, [&](int32_t node) { return !kept[node]; });
  return turns;
}

// How many levels have histograms, from this depth down.
int64_t Grower::LevelsToSearch(int32_t depth) const {
  return options_.max_depth == 0 ? kUsualDepth
                                 : std::clamp<int64_t>(options_.max_depth - depth, 0, kUsualDepth);
}

void Grower::AddNode(int32_t parent, uint64_t path, std::vector<Target> targets) {
  GrowingNode& node = nodes_.emplace_back();
  prospects_.emplace_back();
  node.parent = parent;
  node.depth = parent < 0 ? 0 : nodes_[parent].depth + 1;
  node.path = path;
  node.targets = std::move(targets);
  double hessians = 0;
  for (const Target& target : node.targets) hessians += static_cast<double>(target.total.h);
  // With several targets the children's sums are rounded apart, and may add up to a little more.
  node.open = node.depth < (options_.max_depth == 0 ? kMaxDepth : options_.max_depth) &&
              hessians * (1 + 1e-9) >= 2 * plan_.rules.targets * penalties_.least();
  if (!node.open || !sampler_.ChoosesByNode()) return;
  std::vector<int32_t> above;
  above.reserve(node.depth);
  for (int32_t at = parent; at >= 0; at = nodes_[at].parent)
    above.push_back(nodes_[at].split.feature);
  node.features = sampler_.OfNode(path, above);
}

// Under a constraint, all weights below one child stay on its side of the children's mean.
void Grower::AddChildren(int32_t parent) {
  GrowingNode& node = nodes_[parent];
  const int direction =
      constraints_.directions.empty()
          ? 0
          : DirectionAt(node.split.bin, constraints_.directions[node.split.feature]);
  std::vector<Target> left = node.targets;
  std::vector<Target> right = node.targets;
  for (size_t k = 0; k < left.size(); ++k) {
    const Target& own = node.targets[k];
    left[k].total = node.left_totals[k];
    right[k].total = own.total - left[k].total;
    if (direction == 0) continue;
    const auto weights =
        penalties_.Weights(own, penalties_.Weight(own.total, own.bounds), left[k].total, direction);
    (direction > 0 ? left : right)[k].bounds.upper =
        (direction > 0 ? right : left)[k].bounds.lower = (weights.left + weights.right) / 2;
  }
  node.left = static_cast<int32_t>(nodes_.size());
  const uint64_t path = node.path;
  AddNode(parent, Derive(path, 0), std::move(left));
  AddNode(parent, Derive(path, 1), std::move(right));
}

bool Grower::Reaches(double gain, double gamma) const {
  const Scale& scale = plan_.gradients[0].scale;
  return gain >= gamma * (scale.g * scale.g / scale.h);
}

void Grower::Judge(int32_t index, double parent_promise) {
  GrowingNode& node = nodes_[index];
  Prospect& prospect = prospects_[index];
  if (node.split.score > 0) {
    double own = 0;
    for (const auto& [total, bounds] : node.targets) {
      own += plan_.rules.plain()
                 ? penalties_.Score(total)
                 : std::abs(penalties_.ScoreAt(total, penalties_.Weight(total, bounds)));
    }
    const double gain = prospect.gain = node.split.score - (plan_.rules.plain() ? own : 0);
    prospect.splits = gain > kLeastRelativeGain * own && Reaches(gain, options_.gamma);
    prospect.priority = options_.grow_policy == "lossguide" ? gain : -node.depth;
    prospect.promise = std::min(prospect.priority, parent_promise);
  }
  if (!prospect.splits) pool_.Return(node.histogram);
}

void Grower::Expand(std::span<const int32_t> parents) {
  for (const int32_t index : parents) {
    AddChildren(index);
    GrowingNode& parent = nodes_[index];
    GrowingNode& left = nodes_[parent.left];
    GrowingNode& right = nodes_[parent.left + 1];
    left.histogram = std::exchange(parent.histogram, nullptr);
    if (left.open || right.open) right.histogram = pool_.Take();
  }
  backend_.Expand(nodes_, parents);
  for (const int32_t index : parents) {
    Judge(nodes_[index].left, prospects_[index].promise);
    Judge(nodes_[index].left + 1, prospects_[index].promise);
  }
}

// A level at a time while that fits a batch. After that the deepest nodes go first, so that only a
// batch of histograms a level is alive.
void Grower::ExpandAll() {
  std::vector<int32_t> stack;
  for (int32_t seen = 0;;) {
    for (; seen < std::ssize(nodes_); ++seen) {
      if (prospects_[seen].splits) stack.push_back(seen);
    }
    if (stack.empty()) return;
    // Under a memory limit, each node leaves room for its way down.
    int64_t kept = std::ssize(stack) - 1;
    int64_t room = pool_.room() - LevelsToSearch(nodes_[stack.back()].depth + 1);
    for (; kept > 0 && std::ssize(stack) - kept < pool_.batch_size(); --kept) {
      room -= LevelsToSearch(nodes_[stack[kept - 1]].depth + 1);
      if (room < 0) break;
    }
    Expand(std::span(stack).subspan(kept));
    stack.resize(kept);
  }
}

// Expands `next`, and the others likely to get a turn. Children yet unseen will take most of the
// turns that are left, so only the best third of that many are worth the work.
void Grower::ExpandAhead(int32_t next, int64_t turns_left) {
  std::vector<int32_t> batch;
  for (int32_t node = 0; node < std::ssize(nodes_); ++node) {
    if (prospects_[node].splits && !prospects_[node].taken && node != next) batch.push_back(node);
  }
  const auto likely = batch.begin() + std::min(std::ssize(batch), turns_left / 3);
  std::ranges::partial_sort(
      batch, likely, {}, [&](int32_t node) { return std::pair(-prospects_[node].promise, node); });
  batch.erase(likely, batch.end());
  std::erase_if(batch, [&](int32_t node) { return nodes_[node].left >= 0; });
  batch.resize(std::clamp<int64_t>(pool_.room() - turns_left, 0,
                                   std::min(std::ssize(batch), pool_.batch_size() - 1)));
  batch.push_back(next);
  Expand(batch);
}

}  // namespace graft::tree
