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

  // The arrays are in the device's memory.
  struct Request {
    Jobs jobs;
    const tree::Target* targets;  // jobs x children x outputs
    const uint32_t* words;        // the batch's
    const uint32_t* features;     // the tree's set
    tree::SearchRules rules;
    bool only_completes;  // if so, no split is found
  };

  Searcher(Context context, const tree::Bins& bins);

  // Waits for the device.
  void Search(const Request& request);

  const Finding& Found(int32_t job, int child) const { return findings_.data()[2 * job + child]; }
  // These two are for a child that has a split.
  std::span<const uint32_t> LeftBins(int32_t job, int child) const;
  std::span<const tree::Sums> LeftTotals(int32_t job, int child) const {
    return {left_totals_.data() + (2 * int64_t{job} + child) * targets_,
            static_cast<size_t>(targets_)};
  }

 private:
  Context context_;
  const tree::Bins& bins_;
  Buffer<int32_t> order_;  // the stored columns: first those that take a wave each, then a thread
  int32_t wave_columns_ = 0;
  int32_t set_words_ = 0;  // enough for any column
  bool sorts_in_global_memory_ = false;
  int32_t targets_ = 0;
  Buffer<uint64_t> keys_;
  Buffer<tree::Tally> tallies_;
  Buffer<tree::Split> candidates_;
  Buffer<Finding> findings_;        // pinned, so that the kernel writes to the host
  Buffer<uint32_t> left_bins_;      // likewise
  Buffer<tree::Sums> left_totals_;  // likewise
};

}  // namespace graft::gpu
