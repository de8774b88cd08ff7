// Lends out histograms, and keeps them from tree to tree.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "graft/buffer.h"
#include "tree/sums.h"

namespace graft::tree {

class HistogramPool {
 public:
  HistogramPool(Context context, int64_t bins) : context_(context), bins_(bins + 1) {}

  int64_t bins() const { return bins_ - 1; }
  int64_t histogram_bytes() const { return bins_ * int64_t{sizeof(Sums)}; }

  // Its contents are undefined.
  Sums* Take() {
    if (free_.empty()) return all_.emplace_back(context_, bins_).data();
    Sums* histogram = free_.back();
    free_.pop_back();
    return histogram;
  }

  void Return(Sums*& histogram) {
    if (histogram != nullptr) free_.push_back(std::exchange(histogram, nullptr));
  }

  void ReturnAll() {
    free_.clear();
    for (const Buffer<Sums>& buffer : all_) free_.push_back(buffer.data());
  }

 private:
  Context context_;
  int64_t bins_;  // one more than is used, so that no histogram is null
  std::vector<Buffer<Sums>> all_;
  std::vector<Sums*> free_;
};

}  // namespace graft::tree
