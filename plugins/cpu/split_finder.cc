#include "cpu/split_finder.h"

#include <algorithm>
#include <utility>

namespace graft::cpu {
namespace {

using tree::BinnedColumn;
using tree::GrowingNode;
using tree::Storage;

constexpr int64_t kGatherCost = 6;  // of a row
constexpr int64_t kFlushCost = 3;   // of a bin
constexpr int64_t kSearchCost = 6;  // likewise, for both siblings
constexpr int64_t kLeastChunkBins = 512;

// One of `count` nearly equal runs.
std::span<const int32_t> RunOf(std::span<const int32_t> all, int64_t run, int64_t count) {
  const int64_t begin = std::ssize(all) * run / count;
  return all.subspan(begin, std::ssize(all) * (run + 1) / count - begin);
}

}  // namespace

SplitFinder::SplitFinder(Context context, const tree::Bins& bins, const RowPartition& partition)
    : context_(context),
      bins_(bins),
      partition_(partition),
      exchange_(context, bins),
      workers_(context.threads(), {Accumulator(bins), ColumnSearcher(bins)}),
      tree_columns_(bins.groups.size()) {}

void SplitFinder::StartTree(const tree::TreePlan& plan) {
  plan_ = &plan;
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

SplitFinder::Part SplitFinder::PartFor(const Siblings& siblings, size_t group) const {
  const tree::Group& stored = bins_.groups[group];
  const BinnedColumn& first = bins_.First(stored);
  const BinnedColumn& last = bins_.columns[stored.first_column + stored.columns - 1];
  const bool sparse = first.storage == Storage::kSparse;
  const bool inherits =
      sparse && siblings.parent >= 0 && !context_.shares_rows() && !plan_->symmetric;
  const std::span wanted = inherits ? live_columns_[siblings.parent] : tree_columns_[group];
  const int64_t bins = last.first_bin + last.bins - first.first_bin;
  return {siblings,
          {stored, wanted},
          kGatherCost + (sparse ? 2 * CeilDiv(bins_.entries, bins_.rows) : stored.slots),
          CeilDiv(bins * std::ssize(wanted), stored.columns)};
}

int64_t SplitFinder::Piece::cost() const {
  return (end - begin) * part->row_cost + part->bins * (kFlushCost + kSearchCost);
}

// A piece for each part, with all its rows in the page.
std::vector<SplitFinder::Piece> SplitFinder::Whole(int64_t page) const {
  std::vector<Piece> pieces;
  for (const Part& part : parts_) {
    const bool counted =
        !pieces.empty() && pieces.back().part->siblings.built == part.siblings.built;
    pieces.push_back(
        {&part, 0, counted ? pieces.back().end : partition_.CountSampled(part.siblings.built, page),
         0});
  }
  return pieces;
}

// The most that a task should cost, if the threads are to end together.
int64_t SplitFinder::ShareOfCost(std::span<const Piece> all) const {
  int64_t cost = 1;
  for (const Piece& piece : all) cost += piece.cost();
  return CeilDiv(cost, 2 * context_.threads() - 1);
}

// Each narrower part gathers every row again, so there is about one of them for a thread. Each
// piece of a shared part flushes every bin, which costs more as more cores pass the bins among
// them.
void SplitFinder::SpreadParts(int64_t page) {
  const std::vector<Piece> whole = Whole(page);
  const int64_t share = ShareOfCost(whole);
  std::vector<Part> narrowed;
  for (const Piece& piece : whole) {
    const Part& part = *piece.part;
    const std::span<const int32_t> wanted = part.columns.wanted;
    const bool narrows =
        piece.cost() > share && wanted.size() > 1 &&
        piece.end * kGatherCost < part.bins * kFlushCost * context_.threads() / 2 &&
        bins_.First(part.columns.group).storage != Storage::kSparse;
    const int64_t count =
        narrows ? std::clamp<int64_t>(piece.cost() / (2 * share), 2, std::ssize(wanted)) : 1;
    for (int64_t run = 0; run < count; ++run) {
      narrowed.push_back({part.siblings,
                          {part.columns.group, RunOf(wanted, run, count)},
                          kGatherCost + CeilDiv(part.row_cost - kGatherCost, count),
                          CeilDiv(part.bins, count),
                          !narrows && piece.cost() > share});
    }
  }
  parts_ = std::move(narrowed);
}

void SplitFinder::Begin(int64_t nodes, std::vector<Siblings> batch, int64_t first_page) {
  live_columns_.resize(nodes);
  batch_ = std::move(batch);
  parts_.clear();
  chunks_.clear();
  for (const Siblings& siblings : batch_) {
    for (size_t group = 0; group < bins_.groups.size(); ++group) {
      if (const Part part = PartFor(siblings, group); part.bins > 0) parts_.push_back(part);
    }
  }
  if (bins_.pages() == 1 && !context_.shares_rows()) SpreadParts(first_page);
  for (Part& part : parts_) {
    const std::span<const int32_t> wanted = part.columns.wanted;
    part.first_chunk = std::ssize(chunks_);
    part.chunks = !part.shared
                      ? 1
                      : std::min<int64_t>({CeilDiv(part.bins, kLeastChunkBins), std::ssize(wanted),
                                           int64_t{2} * context_.threads()});
    for (int64_t chunk = 0; chunk < part.chunks; ++chunk) {
      Chunk& added = chunks_.emplace_back();
      added.siblings = part.siblings;
      added.columns = RunOf(wanted, chunk, part.chunks);
    }
  }
}

void SplitFinder::Add(std::span<GrowingNode> nodes, const tree::CellPage& page) {
  const std::vector<Piece> whole = Whole(page.index);
  const int64_t share = ShareOfCost(whole);
  std::vector<Piece> pieces;
  for (const auto& [part, begin, rows, number] : whole) {
    // Each piece costs a flush, which must be worth it.
    const int64_t cost = rows * part->row_cost;
    const int64_t count =
        !part->shared ? 1 : CeilDiv(cost + 1, std::max(share, 2 * kFlushCost * part->bins));
    // A later page's piece with no rows would add nothing.
    if (rows == 0 && chunks_[part->first_chunk].planes_begun > 0) continue;
    for (int64_t at = 0; at < count; ++at) {
      pieces.push_back({part, rows * at / count, rows * (at + 1) / count, at});
    }
  }
  std::ranges::stable_sort(pieces, std::greater(), &Piece::cost);
  context_.ParallelFor(std::ssize(pieces), [&](int64_t at, int worker) {
    AddPiece(nodes, page, pieces[at], workers_[worker].accumulator);
    if (pieces[at].part->shared) return;
    Chunk& all = chunks_[pieces[at].part->first_chunk];
    all.findings = workers_[worker].searcher.Search(*plan_, nodes, all.siblings, all.columns);
  });
}

void SplitFinder::AddPiece(std::span<GrowingNode> nodes, const tree::CellPage& page,
                           const Piece& piece, Accumulator& accumulator) {
  const Part& part = *piece.part;
  tree::Sums* histogram = nodes[part.siblings.built].histogram;
  // Even with no rows, it clears the bins.
  for (int64_t begin = piece.begin; begin == piece.begin || begin < piece.end;
       begin += tree::kNarrowRows) {
    accumulator.Take(partition_, page, part.siblings.built, begin,
                     std::min(begin + tree::kNarrowRows, piece.end));
    for (int32_t target = 0; target < plan_->rules.targets; ++target) {
      accumulator.Sum(plan_->gradients[target], part.columns);
      // Each piece starts at another chunk, so that they seldom wait for one another.
      for (int64_t turn = 0; turn < part.chunks; ++turn) {
        Chunk& chunk = chunks_[part.first_chunk + (piece.number + turn) % part.chunks];
        const std::scoped_lock lock(chunk.mutex);
        accumulator.Flush(chunk.columns, target < chunk.planes_begun,
                          histogram + target * plan_->rules.plane);
        chunk.planes_begun = std::max(chunk.planes_begun, target + 1);
      }
    }
  }
}

void SplitFinder::SearchShared(std::span<GrowingNode> nodes) {
  std::vector<Chunk*> waiting;
  for (const Part& part : parts_) {
    for (int64_t at = 0; part.shared && at < part.chunks; ++at) {
      waiting.push_back(&chunks_[part.first_chunk + at]);
    }
  }
  context_.ParallelFor(std::ssize(waiting), [&](int64_t at, int worker) {
    Chunk& chunk = *waiting[at];
    chunk.findings = workers_[worker].searcher.Search(*plan_, nodes, chunk.siblings, chunk.columns);
  });
}

void SplitFinder::End(std::span<GrowingNode> nodes) {
  if (context_.shares_rows()) {
    std::vector<tree::Sums*> built;
    built.reserve(batch_.size());
    for (const Siblings& siblings : batch_) built.push_back(nodes[siblings.built].histogram);
    context_.Timed("exchange", [&] { exchange_.Sum(built); });
  }
  context_.Timed("search", [&] {
    SearchShared(nodes);
    for (const Chunk& chunk : chunks_) {
      for (int side = 0; side < chunk.siblings.count(); ++side) {
        const auto& [best, live] = chunk.findings[side];
        nodes[chunk.siblings[side]].split.KeepBetter(best);
        std::vector<int32_t>& all_live = live_columns_[chunk.siblings[side]];
        all_live.insert(all_live.end(), live.begin(), live.end());
      }
    }
    context_.ParallelBlocks(std::ssize(batch_), 8, [&](int64_t begin, int64_t end, int) {
      for (const Siblings& siblings : std::span(batch_).subspan(begin, end - begin)) {
        for (int side = 0; side < siblings.count(); ++side) {
          SetLeftSide(bins_, plan_->rules, nodes[siblings[side]]);
        }
        if (siblings.parent >= 0) live_columns_[siblings.parent] = std::vector<int32_t>();
      }
    });
  });
}

}  // namespace graft::cpu
