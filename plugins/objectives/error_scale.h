// A loss with a kink is smoothed over a width that shrinks as the errors do.
#pragma once

#include <cfloat>
#include <cmath>

#include "graft/sdk/rows.h"

namespace graft::objectives {

// The square of the weighted mean of sqrt|error(row)|, which a few wild errors hardly move.
// It is kept above 0, so that it may divide.
template <class RowError>
float ErrorScale(Context context, const Rows& rows, double total_weight, const RowError& error) {
  const Weights weights(rows);
  const double sum = Sum(context, RowCount(rows), [=] GRAFT_HD(int64_t row) {
    return double{weights(row)} * std::sqrt(std::abs(error(row)));
  });
  const double mean = sum / total_weight;
  return Max(static_cast<float>(mean * mean), FLT_MIN);
}

}  // namespace graft::objectives
