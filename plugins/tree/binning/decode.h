// Turns bins back into values: each the least of its bin. A tree grown from these bins sends that
// the way of the value itself.
#pragma once

#include <cstdint>
#include <vector>

#include "graft/dmatrix.h"
#include "tree/cell_reader.h"

namespace graft::tree {

// Its pages are dense or CSR, as the source's were.
class Decoder {
 public:
  Decoder(Context context, const Bins& bins);

  int64_t pages() const { return std::ssize(page_starts_) - 1; }
  // Valid until a different one is read.
  Page Read(int64_t index);

 private:
  // These take some rows of a page of cells.
  Page Dense(Cells cells, int64_t first, int64_t rows);
  Page Sparse(Cells cells, int64_t first, int64_t rows);

  Context context_;
  const Bins& bins_;
  CellReader reader_;
  std::vector<int64_t> page_starts_ = {0};
  Buffer<float> lower_;
  Buffer<BinnedColumn> full_;  // under CSR, the columns that every row lists, by feature
  Buffer<float> values_;
  Buffer<int64_t> offsets_;
  Buffer<int32_t> indices_;
  int64_t index_ = -1;
  Page page_{};
};

}  // namespace graft::tree
