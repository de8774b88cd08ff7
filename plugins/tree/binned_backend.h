// What the backends that sum histograms have in common.
#pragma once

#include <memory>

#include "graft/detail/memory_shares.h"
#include "tree/backend.h"
#include "tree/cell_reader.h"
#include "tree/level_search.h"

namespace graft::tree {

class BinnedBackend : public Backend {
 public:
  static constexpr int64_t kLargeBatchBytes = 128 << 20;

  // `batch_bytes` suits bins that are in memory. From disk each batch costs a pass, so it takes all
  // the nodes that it can, and likewise where each costs a wait for other ranks.
  BinnedBackend(Context context, const Bins& bins, int64_t batch_bytes)
      : bins_(bins),
        batch_bytes_(bins.file             ? MemoryShares(bins.paging).histograms()
                     : context.ranks() > 1 ? kLargeBatchBytes
                                           : batch_bytes),
        reader_(context, bins, MemoryShares(bins.paging).bins()),
        level_search_(context, bins) {}

  int64_t HistogramBins() const final { return bins_.stored_bins; }
  int64_t BatchBytes() const final { return batch_bytes_; }
  Paging paging() const final { return bins_.paging; }

  Split SearchLevel(const TreePlan& plan, Nodes& nodes, std::span<const int32_t> level) final {
    return level_search_.Search(plan, nodes, level);
  }

  void WriteCondition(const GrowingNode& node, Tree& tree) const final {
    const BinnedColumn& column = bins_.columns[node.split.column];
    if (!column.categorical) {
      tree.threshold.back() = bins_.lower[column.first_bin + node.split.bin];
      return;
    }
    for (int32_t bin = 0; bin < column.value_bins(); ++bin) {
      if (!HasBit(node.left_bins.data(), bin)) tree.categories.push_back(bin);
    }
    tree.category_offsets.back() = std::ssize(tree.categories);
  }

 protected:
  const Bins& bins() const { return bins_; }
  CellReader& reader() { return reader_; }

 private:
  const Bins& bins_;
  int64_t batch_bytes_;
  CellReader reader_;
  LevelSearch level_search_;
};

// Each backend plugin defines this.
std::unique_ptr<Backend> MakeBackend(Context context, const Bins& bins);

}  // namespace graft::tree
