// The rows that objectives and metrics see. This is the one place that sees to two rules: a row of
// weight zero is as if absent, and the rows of a query are adjacent.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft {

struct UsableRows {
  std::shared_ptr<DMatrix> matrix;
  std::vector<int64_t> origins = {};  // each row's number in the user's data; empty if its own

  const MatrixInfo& info() const { return matrix->Info(); }
  int64_t Origin(int64_t row) const { return origins.empty() ? row : origins[row]; }
};

// The source itself if it keeps both rules. Else a rewriting, without the categories and classes
// that only weightless rows have. Queries stay in the order in which they first appear.
// Where there are several ranks, all take part: each gets the columns, or the fields, of the whole.
UsableRows Usable(std::shared_ptr<DMatrix> source, Context context);

// Where each query's rows start, and the end. Empty if there are no queries.
std::vector<int64_t> GroupStarts(const UsableRows& rows);

}  // namespace graft
