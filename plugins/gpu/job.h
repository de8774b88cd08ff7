// What the kernels know of the nodes that one batch expands. A batch takes the same launches
// however many nodes it has, and the host waits only for the last:
//   partition.h   divides each parent's rows
//   histogram.h   sums the rows of the child that has fewer
//   search.h      subtracts for its sibling, and finds the best split of each
// With several pages of bins, each has jobs of its own for the first two steps.
#pragma once

#include <cstdint>

#include "tree/bins.h"
#include "tree/gain.h"
#include "vendor.h"

namespace graft::gpu {

// One parent and its children. The root is the left child of a job whose parent has all rows.
struct Job {
  struct Child {
    int32_t features = -1;  // where its set starts, among the batch's words; -1 if it has none
    bool open = false;
  };

  Child children[2];
  tree::BinnedColumn column;       // that the parent splits on
  int32_t left_bins = 0;           // where its set starts, among the batch's words
  const uint32_t* from = nullptr;  // the parent's rows, counted from the page's first
  uint32_t* to = nullptr;          // the left child's, and then the right's
  uint32_t rows = 0;
  uint32_t left_rows = 0;           // The partition counts them.
  uint32_t rights_placed = 0;       // its cursor, from the back
  tree::Sums* inherited = nullptr;  // the parent's histogram; null for the root
  tree::Sums* spare = nullptr;
  int32_t first_block = 0;      // of the partition's launch
  const Job* leader = nullptr;  // on a later page, the same parent's job on the first
  int32_t agreed = -1;          // where other ranks hold rows too: the child that all of them build

  GRAFT_HD uint32_t right_rows() const { return rows - left_rows; }
  // The child whose rows are summed into the spare histogram. The other gets the parent's.
  GRAFT_HD int built() const {
    const Job& first = leader != nullptr ? *leader : *this;
    if (first.agreed >= 0) return first.agreed;
    return inherited == nullptr || first.left_rows < first.right_rows() ? 0 : 1;
  }
  GRAFT_HD uint32_t built_rows() const { return built() == 0 ? left_rows : right_rows(); }
  GRAFT_HD tree::Sums* Histogram(int child) const { return child == built() ? spare : inherited; }
};

// In the device's memory.
struct Jobs {
  Job* items = nullptr;
  int32_t count = 0;
  int32_t partition_blocks = 0;  // of them all
  int64_t rows = 0;              // likewise
};

}  // namespace graft::gpu
