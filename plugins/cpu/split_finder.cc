#include "cpu/split_finder.h"

#include <algorithm>
#include <utility>

#include "cpu/thresholds.h"

namespace graft::cpu {
namespace {

using tree::BinnedColumn;
using tree::GrowingNode;
using tree::Storage;
using tree::Sums;

// With fewer rows, a piece's flush costs more than sharing the work saves.
constexpr int64_t kLeastPieceRows = 2048;
// With fewer bins, one at a time is quicker.
constexpr int32_t kLeastVectorBins = 8;

}  // namespace

SplitFinder::SplitFinder(Context context, const tree::Bins& bins, const RowPartition& partition)
    : context_(context),
      bins_(bins),
      partition_(partition),
      exchange_(context, bins),
      workers_(context.threads(), {Accumulator(bins), {}, {}}),
      tree_columns_(bins.groups.size()) {}

void SplitFinder::StartTree(const tree::TreePlan& plan) {
  gradients_ = plan.gradients;
  rules_ = plan.rules;
  live_columns_.clear();
  if (context_.shares_rows()) exchange_.StartTree(plan);
  for (size_t at = 0; at < bins_.groups.size(); ++at) {
    const tree::Group& group = bins_.groups[at];
    tree_columns_[at].clear();
    for (int32_t index = group.first_column; index < group.first_column + group.columns; ++index) {
      if (tree::Admits(tree::BitsOf(plan.features), bins_.columns[index].feature))
        tree_columns_[at].push_back(index);
    }
  }
}

void SplitFinder::Begin(int64_t nodes, std::vector<Siblings> batch) {
  live_columns_.resize(nodes);
  batch_ = std::move(batch);
  pages_left_ = bins_.pages();
  parts_ = std::vector<Part>(batch_.size() * bins_.groups.size());
  auto part = parts_.begin();
  for (const Siblings& siblings : batch_) {
    for (size_t at = 0; at < bins_.groups.size(); ++at, ++part) {
      const bool inherits = !context_.shares_rows() && siblings.parent >= 0 &&
                            bins_.First(bins_.groups[at]).storage == Storage::kSparse;
      part->siblings = siblings;
      part->columns = {bins_.groups[at],
                       inherits ? live_columns_[siblings.parent] : tree_columns_[at]};
    }
  }
}

void SplitFinder::Add(std::span<GrowingNode> nodes, const tree::CellPage& page) {
  --pages_left_;
  Plan(page.index);
  std::vector<std::pair<Part*, int64_t>> tasks;
  for (Part& part : parts_) {
    for (int64_t piece = 0; piece < part.pieces; ++piece) tasks.emplace_back(&part, piece);
  }
  // The longest first, so that the threads end together.
  std::ranges::stable_sort(tasks, {},
                           [](auto task) { return -task.first->rows / task.first->pieces; });
  context_.ParallelFor(std::ssize(tasks), [&](int64_t task, int worker) {
    AddPiece(nodes, page, *tasks[task].first, tasks[task].second, workers_[worker]);
  });
}

void SplitFinder::ExchangeAndSearch(std::span<GrowingNode> nodes) {
  std::vector<Sums*> built;
  built.reserve(batch_.size());
  for (const Siblings& siblings : batch_) built.push_back(nodes[siblings.built].histogram);
  context_.Timed("exchange", [&] { exchange_.Sum(built); });
  context_.Timed("search", [&] {
    context_.ParallelFor(std::ssize(parts_), [&](int64_t part, int worker) {
      Search(nodes, parts_[part], workers_[worker]);
    });
  });
}

void SplitFinder::End(std::span<GrowingNode> nodes) {
  if (context_.shares_rows()) ExchangeAndSearch(nodes);
  for (const Part& part : parts_) {
    nodes[part.siblings.built].split.KeepBetter(part.best[0]);
    if (part.siblings.other >= 0) nodes[part.siblings.other].split.KeepBetter(part.best[1]);
  }
  for (const Siblings& siblings : batch_) {
    SetLeftSide(nodes[siblings.built]);
    if (siblings.parent < 0) continue;
    SetLeftSide(nodes[siblings.other]);
    live_columns_[siblings.parent] = std::vector<int32_t>();
  }
}

void SplitFinder::Plan(int64_t page) {
  int64_t all_rows = 0;
  auto part = parts_.begin();
  for (const Siblings& siblings : batch_) {
    const int64_t rows = partition_.CountSampled(siblings.built, page);
    for (size_t at = 0; at < bins_.groups.size(); ++at, ++part) all_rows += part->rows = rows;
  }
  const int64_t piece_rows =
      std::clamp(CeilDiv(all_rows, 2 * context_.threads()), kLeastPieceRows, tree::kNarrowRows);
  // On the last page even a part with no rows takes a piece, which searches it.
  const int64_t least = pages_left_ == 0 ? 1 : 0;
  for (Part& each : parts_) {
    each.pieces = each.columns.wanted.empty() ? 0 : std::max(least, CeilDiv(each.rows, piece_rows));
    each.pieces_done = 0;
  }
}

void SplitFinder::AddPiece(std::span<GrowingNode> nodes, const tree::CellPage& page, Part& part,
                           int64_t piece, Worker& worker) {
  const int32_t built = part.siblings.built;
  worker.accumulator.Take(partition_, page, built, part.rows * piece / part.pieces,
                          part.rows * (piece + 1) / part.pieces);
  bool last = false;
  for (int32_t target = 0; target < rules_.targets; ++target) {
    worker.accumulator.Sum(gradients_[target], part.columns);
    const std::scoped_lock lock(part.mutex);
    worker.accumulator.Flush(part.columns, target < part.planes_begun,
                             nodes[built].histogram + target * rules_.plane);
    part.planes_begun = std::max(part.planes_begun, target + 1);
    last = target + 1 == rules_.targets && ++part.pieces_done == part.pieces;
  }
  if (last && pages_left_ == 0 && !context_.shares_rows()) Search(nodes, part, worker);
}

void SplitFinder::Search(std::span<GrowingNode> nodes, Part& part, Worker& worker) {
  const std::array<int32_t, 2> pair{part.siblings.built, part.siblings.other};
  const GrowingNode& built = nodes[pair[0]];
  Sums* other = pair[1] >= 0 && nodes[pair[1]].open ? nodes[pair[1]].histogram : nullptr;
  std::array<std::vector<int32_t>, 2> live;
  for (const int32_t index : part.columns.wanted) {
    const BinnedColumn& column = bins_.columns[index];
    for (int32_t target = 0; target < rules_.targets; ++target) {
      const int64_t first = target * rules_.plane + column.first_bin;
      tree::CompleteColumn<tree::Solo>(column, built.targets[target].total, built.histogram + first,
                                       other != nullptr ? other + first : nullptr);
    }
    for (int side = 0; side < (other != nullptr ? 2 : 1); ++side) {
      const GrowingNode& node = nodes[pair[side]];
      if (!node.open) continue;
      if (column.storage == Storage::kSparse) {
        if (!CanSplit(node, column)) continue;
        live[side].push_back(index);
      }
      if (!tree::Admits(tree::BitsOf(node.features), column.feature)) continue;
      if (rules_.plain()) {
        SearchColumn<true>(node, index, worker, part.best[side]);
      } else {
        SearchColumn<false>(node, index, worker, part.best[side]);
      }
    }
  }
  if (bins_.First(part.columns.group).storage != Storage::kSparse) return;
  live_columns_[pair[0]] = std::move(live[0]);
  if (other != nullptr) live_columns_[pair[1]] = std::move(live[1]);
}

// One side of any split lacks the default bin.
bool SplitFinder::CanSplit(const GrowingNode& node, const BinnedColumn& sparse) const {
  const Sums* unlisted = node.histogram + sparse.first_bin + sparse.default_bin;
  for (int32_t target = 0; target < rules_.targets; ++target) {
    const Sums listed = node.targets[target].total - unlisted[target * rules_.plane];
    if (static_cast<double>(listed.h) >= rules_.penalties.least()) return true;
  }
  return false;
}

template <bool kPlain>
void SplitFinder::SearchColumn(const GrowingNode& node, int32_t index, Worker& worker,
                               tree::Split& best) const {
  const BinnedColumn& column = bins_.columns[index];
  if (!kPlain && std::ssize(worker.tallies) < 2 * column.bins)
    worker.tallies.resize(2 * column.bins);
  tree::ColumnSearch<tree::Solo, kPlain> search(
      rules_, column, index, {node.histogram, node.targets.data()}, worker.tallies.data(), best);
  if (rules_.Partitions(column)) {
    worker.category_keys.resize(column.bins);
    search.TryPartitions(worker.category_keys.data());
  } else if (!kPlain || column.categorical || column.bins < kLeastVectorBins ||
             gradients_[0].narrow == nullptr) {
    search.TryEachBin();
  } else {
    const Threshold found =
        BestThreshold(rules_.penalties, node.histogram + column.first_bin, column.value_bins(),
                      search.missing(), node.targets[0].total, best.score);
    if (found.score > 0) search.Try(tree::SplitKind::kThreshold, found.bin, found.bin, found.left);
  }
}

void SplitFinder::SetLeftSide(GrowingNode& node) const {
  if (node.split.score == 0) return;
  const BinnedColumn& column = bins_.columns[node.split.column];
  const auto bins = [&](int32_t target) {
    return node.histogram + target * rules_.plane + column.first_bin;
  };
  node.left_bins.resize(tree::WordsFor(column.bins));
  for (int32_t bin = 0; bin < column.bins; ++bin) {
    if (GoesLeft(node.split, column, bins(node.split.lead), rules_.penalties, bin))
      tree::SetBit(node.left_bins.data(), bin);
  }
  for (int32_t target = 0; target < rules_.targets; ++target) {
    node.left_totals.push_back(
        tree::LeftTotal<tree::Solo>(node.left_bins.data(), column, bins(target)));
  }
}

}  // namespace graft::cpu
