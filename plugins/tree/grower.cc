#include "tree/grower.h"

#include <algorithm>
#include <limits>
#include <queue>
#include <tuple>
#include <utility>

namespace graft::tree {
namespace {

// A gain below this share of the node's own score is rounding error.
constexpr double kLeastRelativeGain = 1e-12;
constexpr int64_t kMostBatchNodes = 4096;

int32_t AtMostMaxBins(int64_t count) { return std::min<int64_t>(count, kMaxBins); }

}  // namespace

Grower::Grower(Backend& backend, HistogramPool& pool, const GrowthOptions& options,
               const Gradients& gradients, ColumnSampler sampler)
    : backend_(backend),
      pool_(pool),
      options_(options),
      gradients_(gradients),
      sampler_(std::move(sampler)),
      rules_{Penalties(options, gradients.scale), AtMostMaxBins(options.max_cat_to_onehot),
             AtMostMaxBins(options.max_cat_threshold)},
      batch_size_(
          std::clamp<int64_t>(backend.BatchBytes() / pool.histogram_bytes(), 2, kMostBatchNodes)) {}

std::vector<int32_t> Grower::Grow() {
  pool_.ReturnAll();
  AddNode(0, 0, gradients_.total);
  nodes_[0].histogram = pool_.Take();
  backend_.Start(gradients_, rules_, nodes_[0]);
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

void Grower::AddNode(int32_t depth, uint64_t path, const Sums& total) {
  GrowingNode& node = nodes_.emplace_back();
  node.depth = depth;
  node.path = path;
  node.total = total;
  node.open = (options_.max_depth == 0 || depth < options_.max_depth) &&
              static_cast<double>(total.h) >= 2 * rules_.penalties.least();
  if (node.open) node.filter = sampler_.For(depth, path);
  prospects_.emplace_back();
}

void Grower::Judge(int32_t index, double parent_promise) {
  GrowingNode& node = nodes_[index];
  Prospect& prospect = prospects_[index];
  if (node.split.score > 0) {
    const Scale& scale = gradients_.scale;
    const double own = rules_.penalties.Score(node.total);
    const double gain = node.split.score - own;
    prospect.splits =
        gain > kLeastRelativeGain * own && gain >= options_.gamma * (scale.g * scale.g / scale.h);
    prospect.priority = options_.grow_policy == "lossguide" ? gain : -node.depth;
    prospect.promise = std::min(prospect.priority, parent_promise);
  }
  if (!prospect.splits) pool_.Return(node.histogram);
}

void Grower::Expand(std::span<const int32_t> parents) {
  for (const int32_t index : parents) {
    nodes_[index].left = static_cast<int32_t>(nodes_.size());
    const int32_t depth = nodes_[index].depth + 1;
    const Sums left_total = nodes_[index].split.left;
    AddNode(depth, Derive(nodes_[index].path, 0), left_total);
    AddNode(depth, Derive(nodes_[index].path, 1), nodes_[index].total - left_total);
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
    const int64_t kept = std::max<int64_t>(0, std::ssize(stack) - batch_size_);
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
  batch.resize(std::min(std::ssize(batch), batch_size_ - 1));
  batch.push_back(next);
  Expand(batch);
}

}  // namespace graft::tree
