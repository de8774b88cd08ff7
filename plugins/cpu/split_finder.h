// Builds and searches the histograms of a batch of nodes.
//
// A part is one group of columns for one pair of siblings. Mostly one task sums it, subtracts and
// searches, while its bins are still in the cache. A part that is too much for one thread is cut
// into narrower ones, if it has few rows for its bins. Otherwise it is shared: tasks sum pieces of
// its rows, and then others search chunks of its columns. So is one that must wait for other pages,
// or other ranks.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "cpu/accumulator.h"
#include "cpu/column_searcher.h"
#include "tree/backend.h"
#include "tree/ranks/histogram_exchange.h"

namespace graft::cpu {

class SplitFinder {
 public:
  SplitFinder(Context context, const tree::Bins& bins, const RowPartition& partition);

  void StartTree(const tree::TreePlan& plan);

  // For each batch: Begin, Add each page, and End, which sets the result of each open node.
  void Begin(int64_t nodes, std::vector<Siblings> batch, int64_t first_page);
  void Add(std::span<tree::GrowingNode> nodes, const tree::CellPage& page);
  void End(std::span<tree::GrowingNode> nodes);

 private:
  struct Chunk {
    Siblings siblings;
    std::span<const int32_t> columns;
    std::mutex mutex = {};  // for its bins, and the next
    int32_t planes_begun = 0;
    Findings findings = {};
  };

  struct Part {
    Siblings siblings;
    GroupColumns columns;
    int64_t row_cost = 0;  // Costs are in about the time of adding one cell.
    int64_t bins = 0;      // wanted, roughly
    bool shared = true;
    int64_t first_chunk = 0;
    int64_t chunks = 0;
  };

  struct Piece {
    const Part* part;
    int64_t begin;
    int64_t end;
    int64_t number;  // within the part

    int64_t cost() const;
  };

  struct alignas(64) Worker {
    Accumulator accumulator;
    ColumnSearcher searcher;
  };

  Part PartFor(const Siblings& siblings, size_t group) const;
  std::vector<Piece> Whole(int64_t page) const;
  int64_t ShareOfCost(std::span<const Piece> all) const;
  void SpreadParts(int64_t page);
  void AddPiece(std::span<tree::GrowingNode> nodes, const tree::CellPage& page, const Piece& piece,
                Accumulator& accumulator);
  void SearchShared(std::span<tree::GrowingNode> nodes);

  Context context_;
  const tree::Bins& bins_;
  const RowPartition& partition_;
  tree::HistogramExchange exchange_;
  std::vector<Worker> workers_;
  const tree::TreePlan* plan_ = nullptr;
  std::vector<Siblings> batch_;
  std::vector<Part> parts_;
  std::deque<Chunk> chunks_;
  std::vector<std::vector<int32_t>> tree_columns_;  // for each group, those that the tree sampled
  std::vector<std::vector<int32_t>> live_columns_;  // each node's: see Findings
};

}  // namespace graft::cpu
