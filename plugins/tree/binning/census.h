// The first pass over the data: counts each column's cells by kind, and checks category codes.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft::tree {

// A cell that CSR leaves out counts as what it stands for.
struct ColumnCensus {
  int64_t stored = 0;
  int64_t zeros = 0;
  int64_t missing = 0;
  int32_t categories = 0;  // the highest code plus one
};

struct Census {
  int64_t rows = 0;
  bool dense = true;            // whether every page is
  bool absent_is_zero = false;  // whether the cells that are left out are zero, or missing
  std::vector<ColumnCensus> columns;

  // The zeros that a pass over the stored cells does not meet.
  int64_t UnstoredZeros(int32_t feature) const {
    return absent_is_zero ? rows - columns[feature].stored : 0;
  }

  // Adds another rank's rows.
  void Merge(const Census& other);
  friend auto Members(Census& census) {
    return std::tie(census.rows, census.dense, census.absent_is_zero, census.columns);
  }
};

Census TakeCensus(Context context, DMatrix& source);

}  // namespace graft::tree
