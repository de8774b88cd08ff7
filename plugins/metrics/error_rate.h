// The share of rows whose likeliest class is the wrong one.
#pragma once

#include <cstdint>

#include "graft/sdk/link.h"
#include "graft/sdk/row_metric.h"

namespace graft::metrics {

struct ErrorRate : RowScore {
  static constexpr Labels kLabels = Labels::kBinary;

  GRAFT_HD double operator()(float probability, double label) const {
    return probability > 0.5F ? 1 - label : label;
  }
};

struct MulticlassErrorRate : RowScore {
  static constexpr Labels kLabels = Labels::kClasses;

  GRAFT_HD double operator()(View<const float> probabilities, int64_t row, int32_t label) const {
    return LikeliestClass(probabilities, row) == label ? 0 : 1;
  }
};

}  // namespace graft::metrics
