// How far predictions are from real labels.
#pragma once

#include <cmath>

#include "graft/sdk/row_metric.h"
#include "objectives/pseudo_huber.h"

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

struct RootMeanSquaredLogError : RootMeanSquaredError {
  GRAFT_HD static bool Accepts(float label) { return label > -1; }
  static constexpr const char* kAccepted = "above -1";

  GRAFT_HD double operator()(double prediction, double label) const {
    return RootMeanSquaredError::operator()(Log1p(prediction), Log1p(label));
  }
};

struct MeanAbsolutePercentageError : RowScore {
  GRAFT_HD double operator()(double prediction, double label) const {
    return std::abs((prediction - label) / label);
  }
};

struct MeanPseudoHuberError : RowScore, objectives::HuberSlope {
  GRAFT_HD double operator()(double prediction, double label) const {
    return Loss(prediction - label);
  }
};

}  // namespace graft::metrics
