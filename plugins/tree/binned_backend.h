// What the backends that sum histograms have in common.
#pragma once

#include <memory>

#include "tree/backend.h"

namespace graft::tree {

class BinnedBackend : public Backend {
 public:
  explicit BinnedBackend(const Bins& bins) : bins_(bins) {}

  int64_t HistogramBins() const final { return bins_.stored_bins; }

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

 private:
  const Bins& bins_;
};

// Each backend plugin defines this.
std::unique_ptr<Backend> MakeBackend(Context context, const Bins& bins);

}  // namespace graft::tree
