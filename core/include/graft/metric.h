// Metric: one number for how well the margins fit the labels.
#pragma once

#include <optional>

#include "graft/objective.h"

namespace graft {

// What followed a metric's name, as in "ndcg@5-".
struct Suffix {
  std::optional<double> number;
  bool minus = false;
};

// A subclass states `static constexpr bool kHigherIsBetter`. For a mean over rows,
// <graft/sdk/row_metric.h> writes the subclass.
class Metric {
 public:
  // GRAFT_SUFFIX_NUMBER, GRAFT_SUFFIX_MINUS or both, if the constructor's last argument is a
  // Suffix.
  static constexpr int32_t kSuffixes = 0;

  virtual ~Metric() = default;

  // NaN where the rows leave the metric undefined.
  virtual double Evaluate(const Rows& rows) = 0;
};

}  // namespace graft
