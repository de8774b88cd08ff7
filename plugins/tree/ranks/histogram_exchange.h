// Adds up the ranks' histograms, where each rank holds some of the rows.
//
// Only the tree's columns are sent. Bins are packed several to a word, as narrowly as the largest
// sum allows: a sum of packed words is then the packing of the sums.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tree/backend.h"

namespace graft::tree {

class HistogramExchange {
 public:
  HistogramExchange(Context context, const Bins& bins)
      : context_(context), bins_(bins), sent_bins_(context), planes_(context), packed_(context) {}

  void StartTree(const TreePlan& plan);
  // Replaces each histogram by its sum over the ranks.
  void Sum(std::span<Sums* const> histograms);

 private:
  Context context_;
  const Bins& bins_;
  int32_t targets_ = 0;
  Buffer<int32_t> sent_bins_;  // by feature, since devices may order the columns differently
  Buffer<Sums*> planes_;
  Buffer<Sums> packed_;
};

// For each parent, which of its children has fewer rows on all ranks together: 0 for the left.
// `surplus` is how many more this rank has on the left.
inline std::vector<int> SmallerChildren(Context context, std::vector<int64_t> surplus) {
  if (context.shares_rows() && !surplus.empty()) {
    context.SumOverRanks(surplus.data(), std::ssize(surplus));
  }
  std::vector<int> children;
  children.reserve(surplus.size());
  for (const int64_t more : surplus) children.push_back(more < 0 ? 0 : 1);
  return children;
}

}  // namespace graft::tree
