// Follows the rows down a growing tree, where each rank holds some of the columns. The rank that
// has a split's column tells the others which way each row goes, with a bit a row.
#pragma once

#include <cstdint>
#include <span>

#include "tree/backend.h"
#include "tree/cell_reader.h"

namespace graft::tree {

class RowRouter {
 public:
  // What becomes of the rows in a node.
  struct Turn {
    int32_t left = -1;      // -1 if they stay
    int32_t column = -1;    // -1 unless it is this rank's
    int32_t left_bins = 0;  // where its set starts
  };

  RowRouter(Context context, const Bins& bins);

  RowPaths paths() const { return {went_left_.data(), node_of_row_.data()}; }

  // Puts every row in the root.
  void Start();
  // A split whose column is negative is another rank's.
  void Divide(const Nodes& nodes, std::span<const int32_t> parents);

 private:
  Context context_;
  const Bins& bins_;
  CellReader reader_;
  Buffer<uint64_t> went_left_;
  Buffer<int32_t> node_of_row_;
  Buffer<Turn> turns_;  // one a node
  Buffer<uint32_t> left_bins_;
};

}  // namespace graft::tree
