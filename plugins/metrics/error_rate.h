// The share of rows whose likeliest class is the wrong one.
#pragma once

#include <cstdint>

#include "graft/sdk/link.h"
#include "graft/sdk/row_metric.h"

namespace graft::metrics {

struct ErrorRate : RowScore {
  static constexpr Labels kLabels = Labels::kBinary;
  static constexpr int32_t kSuffixes = GRAFT_SUFFIX_NUMBER;

  float threshold = 0.5F;

  void Take(const Suffix& suffix) {
    threshold = static_cast<float>(suffix.number.value_or(threshold));
  }

  GRAFT_HD double operator()(float probability, double label) const {
    return probability > threshold ? 1 - label : label;
  }
};

struct MulticlassErrorRate : RowScore {
  static constexpr Labels kLabels = Labels::kClasses;

  GRAFT_HD double operator()(View<const float> probabilities, int64_t row, int32_t label) const {
    return LikeliestClass(probabilities, row) == label ? 0 : 1;
  }
};

}  // namespace graft::metrics
