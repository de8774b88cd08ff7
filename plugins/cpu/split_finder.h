// Builds and searches the histograms of a batch of nodes, in one parallel loop a page.
//
// A task sums a piece of one node's rows for one group of columns. Whichever task adds the last
// piece goes on to subtract and to search that group, while its bins are still in the cache. Where
// other ranks hold rows too, that waits until theirs are added.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "cpu/accumulator.h"
#include "tree/backend.h"
#include "tree/ranks/histogram_exchange.h"

namespace graft::cpu {

// Two children, one summed from its rows and the other by subtraction; or the root alone.
struct Siblings {
  int32_t parent = -1;
  int32_t built = 0;
  int32_t other = -1;
};

class SplitFinder {
 public:
  SplitFinder(Context context, const tree::Bins& bins, const RowPartition& partition);

  void StartTree(const tree::TreePlan& plan);

  // For each batch: Begin, Add each page, and End, which sets the result of each open node.
  void Begin(int64_t nodes, std::vector<Siblings> batch);
  void Add(std::span<tree::GrowingNode> nodes, const tree::CellPage& page);
  void End(std::span<tree::GrowingNode> nodes);

 private:
  // One group of columns for one pair of siblings.
  struct Part {
    Siblings siblings;
    GroupColumns columns;
    int64_t rows = 0;  // in the page at hand
    int64_t pieces = 0;
    std::mutex mutex;
    int32_t planes_begun = 0;
    int64_t pieces_done = 0;
    std::array<tree::Split, 2> best;
  };

  struct alignas(64) Worker {
    Accumulator accumulator;
    std::vector<uint64_t> category_keys;
    std::vector<tree::Tally> tallies;
  };

  void Plan(int64_t page);
  void AddPiece(std::span<tree::GrowingNode> nodes, const tree::CellPage& page, Part& part,
                int64_t piece, Worker& worker);
  void ExchangeAndSearch(std::span<tree::GrowingNode> nodes);
  void Search(std::span<tree::GrowingNode> nodes, Part& part, Worker& worker);
  bool CanSplit(const tree::GrowingNode& node, const tree::BinnedColumn& sparse) const;
  template <bool kPlain>
  void SearchColumn(const tree::GrowingNode& node, int32_t index, Worker& worker,
                    tree::Split& best) const;
  void SetLeftSide(tree::GrowingNode& node) const;

  Context context_;
  const tree::Bins& bins_;
  const RowPartition& partition_;
  tree::HistogramExchange exchange_;
  std::vector<Worker> workers_;
  std::span<const tree::Gradients> gradients_;
  tree::SearchRules rules_;
  std::vector<Siblings> batch_;
  std::vector<Part> parts_;  // batch x groups
  int64_t pages_left_ = 0;
  std::vector<std::vector<int32_t>> tree_columns_;  // for each group, those that the tree sampled
  // For each node, the sparse columns with enough weight outside their default bin to make a child.
  // No other can split it or any node below, so a deep node skips most of a wide matrix.
  std::vector<std::vector<int32_t>> live_columns_;
};

}  // namespace graft::cpu
