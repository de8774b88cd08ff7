// Completes the histograms of each job's children, and finds the best split of each open one.
#pragma once

#include <cstdint>
#include <span>

#include "gpu/job.h"
#include "tree/search.h"

namespace graft::gpu {

class Searcher {
 public:
  // What the host learns of one child.
  struct Finding {
    tree::Split split;
    uint32_t left_rows = 0;  // of its job
  };

  Searcher(Context context, const tree::Bins& bins);

  // Waits for the device.
  void Search(Jobs jobs, const tree::SearchRules& rules);

  const Finding& Found(int32_t job, int child) const { return findings_.data()[2 * job + child]; }
  std::span<const uint32_t> LeftBins(int32_t job, int child) const;

 private:
  Context context_;
  const tree::Bins& bins_;
  Buffer<int32_t> order_;  // the stored columns: first those that take a wave each, then a thread
  int32_t wave_columns_ = 0;
  int32_t set_words_ = 0;  // enough for any column
  bool sorts_in_global_memory_ = false;
  Buffer<uint64_t> keys_;
  Buffer<tree::Split> candidates_;
  Buffer<Finding> findings_;    // pinned, so that the kernel writes to the host
  Buffer<uint32_t> left_bins_;  // likewise
};

}  // namespace graft::gpu
