// How far predictions are from real labels.
#pragma once

#include <cmath>

#include "graft/sdk/row_metric.h"

namespace graft::metrics {

struct RootMeanSquaredError : RowScore {
  GRAFT_HD double operator()(double prediction, double label) const {
    return (prediction - label) * (prediction - label);
  }
  static double Finish(double mean) { return std::sqrt(mean); }  // which IEEE 754 rounds exactly
};

struct MeanAbsoluteError : RowScore {
  GRAFT_HD double operator()(double prediction, double label) const {
    return Max(prediction - label, label - prediction);
  }
};

}  // namespace graft::metrics
