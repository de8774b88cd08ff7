// The negative log of the probability that the model gives to the label.
#pragma once

#include <cstdint>

#include "graft/sdk/row_metric.h"

namespace graft::metrics {

// Bounded, so that one confident mistake does not make the mean infinite.
GRAFT_HD inline double Surprise(float probability) { return -Log(Max(probability, 1e-16F)); }

struct LogLoss : RowScore {
  static constexpr Labels kLabels = Labels::kBinary;

  GRAFT_HD double operator()(float probability, double label) const {
    return label * Surprise(probability) + (1 - label) * Surprise(1 - probability);
  }
};

struct MulticlassLogLoss : RowScore {
  static constexpr Labels kLabels = Labels::kClasses;

  GRAFT_HD double operator()(View<const float> probabilities, int64_t row, int32_t label) const {
    return Surprise(probabilities(row, label));
  }
};

}  // namespace graft::metrics
