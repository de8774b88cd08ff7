// A second copy of the tiles' cells, by column. Dividing a node reads one column of its rows, which
// in a tile costs a cache line a row.
#pragma once

#include <cstdint>
#include <vector>

#include "tree/bins.h"

namespace graft::tree {

class CellsByColumn {
 public:
  // It makes no copy of bins that are on disk, nor one that would crowd a GPU.
  CellsByColumn(Context context, const Bins& bins);

  bool empty() const { return offsets_.empty(); }

  // These two stand in for a stored column and for the one page's cells. The column's stride is one
  // cell, if it is in a tile and there is a copy.
  BinnedColumn Column(int32_t index) const;
  Cells Of(Cells page) const;

 private:
  const Bins& bins_;
  std::vector<int64_t> offsets_;  // one a tiled column
  Buffer<uint8_t> cells_;
};

}  // namespace graft::tree
