// A stable partition of each job's rows: mark those that go left, count them, and move them all.
#pragma once

#include <cstdint>
#include <span>

#include "gpu/job.h"
#include "tree/backend.h"

namespace graft::gpu {

class Partitioner {
 public:
  explicit Partitioner(Context context) : context_(context), marks_(context), lefts_(context) {}

  // Sets each job's blocks, before the jobs are uploaded, and returns how many there are.
  static int32_t Plan(std::span<Job> jobs);

  // By each job's column and set of left bins.
  void Divide(Jobs jobs, tree::Cells cells, const uint32_t* left_bins);
  void Divide(Jobs jobs, tree::RowPaths paths, int64_t first_row);
  // The sample goes left.
  void Divide(Jobs jobs, tree::Subset sample, int64_t first_row);

 private:
  template <class Rule>
  void Run(Jobs jobs, Rule goes_left);

  Context context_;
  Buffer<WaveMask> marks_;  // a bit a row
  Buffer<uint32_t> lefts_;  // for each block, its left rows; then those of its job's earlier blocks
};

}  // namespace graft::gpu
