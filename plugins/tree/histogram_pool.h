// Lends out histograms, and keeps them from tree to tree.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "graft/buffer.h"
#include "graft/detail/memory_shares.h"
#include "graft/ranks.h"
#include "tree/sums.h"

namespace graft::tree {

class HistogramPool {
 public:
  HistogramPool(Context context, int64_t bins, const Paging& paging)
      : context_(context), bins_(bins), shares_(paging) {
    shares_.strict &= context.device() == GRAFT_HOST;
  }

  int64_t bins() const { return bins_; }
  int64_t histogram_bytes() const { return pitch() * int64_t{sizeof(Sums)}; }

  // Before each round. The ranks must expand the same nodes together, so all go by the least.
  void Plan(int64_t batch_bytes) {
    constexpr int64_t kMostBatchNodes = 4096;
    batch_size_ = LeastOfAll(
        context_, std::clamp<int64_t>(batch_bytes / histogram_bytes(), 2, kMostBatchNodes));
    capacity_ = LeastOfAll(context_, shares_.strict ? shares_.histograms() / histogram_bytes()
                                                    : std::numeric_limits<int32_t>::max());
  }

  // How many nodes to expand at once.
  int64_t batch_size() const { return batch_size_; }
  // How many more a memory limit allows.
  int64_t room() const { return capacity_ - (std::ssize(all_) - std::ssize(free_)); }

  // Throws unless the limit allows this many at once.
  void Require(int64_t count) const {
    shares_.Require(count * histogram_bytes(), shares_.histograms(), kTheseHistograms);
  }

  // Its contents are undefined.
  Sums* Take() {
    if (free_.empty()) AddSlab();
    Sums* histogram = free_.back();
    free_.pop_back();
    return histogram;
  }

  void Return(Sums*& histogram) {
    if (histogram != nullptr) free_.push_back(std::exchange(histogram, nullptr));
  }

  void ReturnAll() { free_ = all_; }

 private:
  static constexpr const char* kTheseHistograms =
      "these trees' histograms, which a lower max_bin, max_depth or max_leaves would shrink";

  // Whole cache lines, and never none, so that no histogram is null.
  int64_t pitch() const { return (bins_ / 4 + 1) * 4; }

  // A GPU takes as long to allocate a histogram as to fill it, so they come by several.
  void AddSlab() {
    constexpr int64_t kSlabBytes = 4 << 20;
    Require(std::ssize(all_) + 1);
    const int64_t count =
        std::max<int64_t>(std::min({std::ssize(all_), kSlabBytes / histogram_bytes(), room()}), 1);
    try {
      slabs_.emplace_back(context_, count * pitch());
    } catch (const Error& error) {  // Its advice is to use pages, which hold no histograms.
      const int64_t bytes = (std::ssize(all_) + count) * histogram_bytes();
      throw Error("there is no room for " + Mebibytes(bytes) + " of " + kTheseHistograms + ": " +
                  error.what());
    }
    Sums* slab = slabs_.back().data();
    for (int64_t at = 0; at < count; ++at) free_.push_back(all_.emplace_back(slab + at * pitch()));
  }

  Context context_;
  int64_t bins_;
  MemoryShares shares_;  // strict only if histograms are in the host's memory
  int64_t batch_size_ = 0;
  int64_t capacity_ = 0;
  std::vector<Buffer<Sums>> slabs_;
  std::vector<Sums*> all_;
  std::vector<Sums*> free_;
};

}  // namespace graft::tree
