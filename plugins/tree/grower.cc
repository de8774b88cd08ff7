#include "tree/grower.h"

#include <algorithm>
#include <limits>
#include <queue>
#include <ranges>
#include <tuple>
#include <utility>

#include "graft/detail/limits.h"

namespace graft::tree {
namespace {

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
  pool_.Require(HistogramsNeeded());
  std::vector<Target> targets;
  for (const Gradients& gradients : plan_.gradients) targets.push_back({gradients.total, {}});
  AddNode(-1, 0, std::move(targets));
  nodes_[0].histogram = pool_.Take();
  backend_.Start(plan_, nodes_[0]);
  return plan_.symmetric ? GrowByLevel() : GrowByNode();
}

std::vector<int32_t> Grower::GrowByNode() {
  Judge(0, std::numeric_limits<double>::infinity());
  if (options_.max_leaves == 0) ExpandAll();

  // Of equal priorities, the node that joined the tree first goes first.
  std::priority_queue<std::tuple<double, int64_t, int32_t>> waiting;
  int64_t joined = 0;
  const auto join = [&](int32_t node) {
    if (prospects_[node].splits()) waiting.emplace(prospects_[node].priority, -joined++, node);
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
  const double least = plan_.gradients[0].scale.InUnitsOfScore(gamma);
  std::vector<bool> kept(nodes_.size());
  for (const int32_t node : std::views::reverse(turns)) {
    const int32_t left = nodes_[node].left;
    kept[node] = kept[left] || kept[left + 1] || prospects_[node].gain >= least;
  }
  std::erase_if(turns, [&](int32_t node) { return !kept[node]; });
  return turns;
}

// How many levels have histograms, from this depth down.
int64_t Grower::LevelsToSearch(int32_t depth) const {
  return options_.max_depth == 0 ? kUsualDepth
                                 : std::clamp<int64_t>(options_.max_depth - depth, 0, kUsualDepth);
}

// Depth first, a level holds one. Otherwise a leaf does.
int64_t Grower::HistogramsNeeded() const {
  const int64_t levels = LevelsToSearch(0);
  const int64_t widest = int64_t{1} << (levels - 1);
  if (options_.max_leaves > 0) return std::min(options_.max_leaves, widest);
  return plan_.symmetric ? widest : levels;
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

void Grower::Divide(std::span<const int32_t> parents) {
  for (const int32_t index : parents) {
    AddChildren(index);
    GrowingNode& parent = nodes_[index];
    GrowingNode& left = nodes_[parent.left];
    GrowingNode& right = nodes_[parent.left + 1];
    left.histogram = std::exchange(parent.histogram, nullptr);
    if (left.open || right.open) right.histogram = pool_.Take();
  }
  backend_.Expand(nodes_, parents);
}

// A leaf that one condition passes by may take a later one.
std::vector<int32_t> Grower::GrowByLevel() {
  const int64_t most_turns =
      options_.max_leaves == 0 ? std::numeric_limits<int64_t>::max() : options_.max_leaves - 1;
  std::vector<int32_t> turns;
  for (int64_t levels = 0; levels < options_.max_depth && std::ssize(turns) < most_turns;
       ++levels) {
    std::vector<int32_t> leaves;
    for (int32_t index = 0; index < std::ssize(nodes_); ++index) {
      if (nodes_[index].open && nodes_[index].left < 0) leaves.push_back(index);
    }
    if (leaves.empty() || backend_.SearchLevel(plan_, nodes_, leaves).score == 0) break;
    std::erase_if(leaves, [&](int32_t leaf) { return nodes_[leaf].split.score == 0; });
    leaves.resize(std::min(std::ssize(leaves), most_turns - std::ssize(turns)));
    for (const int32_t leaf : leaves) prospects_[leaf].gain = GainOf(nodes_[leaf]);
    turns.insert(turns.end(), leaves.begin(), leaves.end());
    for (std::span<const int32_t> rest = leaves; !rest.empty();) {
      const int64_t count = std::min(std::ssize(rest), pool_.batch_size());
      Divide(rest.first(count));
      for (GrowingNode& child : std::span(nodes_).last(2 * count)) {
        if (!child.open) pool_.Return(child.histogram);
      }
      rest = rest.subspan(count);
    }
  }
  return turns;
}

double Grower::GainOf(const GrowingNode& node) const {
  if (node.split.score == 0) return 0;
  return Hurdle(plan_.rules, node.targets, plan_.gamma).Gain(node.split.score);
}

void Grower::Judge(int32_t index, double parent_promise) {
  GrowingNode& node = nodes_[index];
  Prospect& prospect = prospects_[index];
  prospect.gain = GainOf(node);
  prospect.priority = options_.grow_policy == "lossguide" ? prospect.gain : -node.depth;
  prospect.promise = std::min(prospect.priority, parent_promise);
  if (!prospect.splits()) pool_.Return(node.histogram);
}

void Grower::Expand(std::span<const int32_t> parents) {
  Divide(parents);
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
      if (prospects_[seen].splits()) stack.push_back(seen);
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
    if (prospects_[node].splits() && !prospects_[node].taken && node != next) batch.push_back(node);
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
