// Metric: one number for how well the margins fit the labels.
#pragma once

#include "graft/objective.h"

namespace graft {

// A subclass states `static constexpr bool kHigherIsBetter`. For a mean over rows,
// <graft/sdk/row_metric.h> writes the subclass.
class Metric {
 public:
  virtual ~Metric() = default;

  // NaN where the rows leave the metric undefined.
  virtual double Evaluate(const Rows& rows) = 0;
};

}  // namespace graft
