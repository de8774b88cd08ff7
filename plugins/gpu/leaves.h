// Finds each row's leaf by walking the grown tree over its bins. Taking rows in order keeps memory
// access coalesced, serves the rows that sampling left out, and spares the last level a partition.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tree/backend.h"
#include "tree/cell_reader.h"

namespace graft::gpu {

// A node, small enough for one load.
struct alignas(16) Route {
  uint64_t place : 56;  // the offset of a byte column that has a slot to itself; else its index
  uint64_t stride : 8;  // such a column's; else 0
  int32_t left;         // -1 at a leaf
  int32_t left_bins;    // where its set starts
};

class LeafFinder {
 public:
  LeafFinder(Context context, const tree::Bins& bins, tree::CellReader& reader);

  // Takes each row's leaf from one that knows it.
  void Adopt(const int32_t* leaves) { context_.Copy(leaf_of_row_.data(), leaves, bins_.rows); }
  // As Backend's. `found` says that the leaves are those of the last call, or are adopted.
  std::vector<tree::Sums> SumLeaves(const tree::Nodes& nodes, const tree::Gradients& gradients,
                                    bool found);
  void Advance(std::span<const float> values, float* margins);

 private:
  void UploadRoutes(const tree::Nodes& nodes);

  Context context_;
  const tree::Bins& bins_;
  tree::CellReader& reader_;
  int processors_;
  Buffer<Route> routes_;
  Buffer<uint32_t> left_bins_;
  Buffer<tree::Sums> sums_;
  Buffer<int32_t> leaf_of_row_;
  Buffer<float> values_;
};

}  // namespace graft::gpu
