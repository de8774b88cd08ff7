// The labels, weights and the like of the whole data, on every rank.
#pragma once

#include <memory>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft {

// A matrix with no features. By rows, it has every rank's rows, in rank order. By columns, it has
// rank 0's, and throws if another rank has other labels, or another number of rows.
std::shared_ptr<DMatrix> FieldsOfAllRows(const MatrixInfo& own, Context context);

// By columns: this rank's features, with those fields.
std::shared_ptr<DMatrix> WithCommonFields(std::shared_ptr<DMatrix> source, Context context);

}  // namespace graft
