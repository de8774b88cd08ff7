// Data of which each rank holds some columns.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "data/pass.h"
#include "graft/dmatrix.h"
#include "graft/ranks.h"

namespace graft {

// Which of a model's columns this rank answers for.
struct ColumnShare {
  std::vector<Column> own;
  std::vector<int32_t> places;  // for each of the model's, its place in `own`, or -1
};

// For a new model: every rank's, in rank order. A name that several ranks have gets the rank in
// front, as in "2.age".
std::vector<Column> JoinedColumns(const std::vector<Column>& own, Context context);
// Likewise their feature weights; or none, if no rank has any.
std::vector<float> JoinedWeights(const MatrixInfo& own, Context context);

// By name, where the lowest rank that has a column answers for it; or else in rank order. `own` is
// named as the data names it. Throws unless the ranks have all the model's columns between them.
ColumnShare ShareOfModel(const std::vector<Column>& model, const DMatrix& data, Context context);

// The same for training, in which each rank's must be a block of the model's, in rank order.
ColumnShare BlockOfModel(const std::vector<Column>& model, const DMatrix& data, Context context);

// As ForEachPage. Ranks that hold different columns cut their pages to the same rows.
template <class Visit>
void ForEachPageInStep(DMatrix& matrix, Context context, const Visit& visit) {
  ForEachPage(matrix, context, [&](const Page& page) {
    if (!context.shares_columns()) return visit(page);
    for (int64_t done = 0; done < page.rows;) {
      const int64_t rows = std::ranges::min(FromEachRank(context, page.rows - done));
      visit(RowsOf(page, done, rows));
      done += rows;
    }
  });
}

}  // namespace graft
