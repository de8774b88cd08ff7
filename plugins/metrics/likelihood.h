// Negative log-likelihoods of counts and amounts. A prediction is the distribution's mean.
#pragma once

#include "graft/sdk/row_metric.h"
#include "objectives/tweedie.h"

namespace graft::metrics {

// ln x!, for x >= 0: Stirling's series for (x + 7)!, less the seven extra factors.
GRAFT_HD inline double LogFactorial(double x) {
  constexpr double kHalfLogOfTwoPi = 0.9189385332046728;
  const double extra = (x + 1) * (x + 2) * (x + 3) * (x + 4) * (x + 5) * (x + 6) * (x + 7);
  const double n = x + 8;
  const double z = 1 / (n * n);
  const double series = (1 / 12.0 - z * (1 / 360.0 - z * (1 / 1260.0 - z / 1680))) / n;
  return (n - 0.5) * Log(n) - n + kHalfLogOfTwoPi + series - Log(extra);
}

struct AtLeastZero : RowScore {
  GRAFT_HD static bool Accepts(float label) { return label >= 0; }
  static constexpr const char* kAccepted = "at least 0";
};

struct PoissonLoss : AtLeastZero {
  GRAFT_HD double operator()(double prediction, double label) const {
    const double mean = Max(prediction, 1e-16);
    return LogFactorial(label) + mean - label * Log(mean);
  }
};

struct TweedieLoss : AtLeastZero, objectives::TweediePower {
  static constexpr int32_t kSuffixes = GRAFT_SUFFIX_NUMBER;

  void Take(const Suffix& suffix) {
    power = suffix.number.value_or(power);
    if (power < 1 || power > 2)
      throw Error("the power after \"tweedie-nloglik@\" must be from 1 to 2");
  }

  GRAFT_HD double operator()(double prediction, double label) const {
    return Loss(Log(prediction), label);
  }
};

struct AboveZero : RowScore {
  static constexpr double kLeast = 1e-6;  // keeps a prediction of 0 finite

  GRAFT_HD static bool Accepts(float label) { return label > 0; }
  static constexpr const char* kAccepted = "above 0";
};

struct GammaLoss : AboveZero {
  GRAFT_HD double operator()(double prediction, double label) const {
    const double mean = Max(prediction, kLeast);
    return label / mean + Log(mean);
  }
};

struct GammaDeviance : AboveZero {
  GRAFT_HD double operator()(double prediction, double label) const {
    const double ratio = (label + kLeast) / (prediction + kLeast);
    return 2 * (ratio - 1 - Log(ratio));
  }
};

}  // namespace graft::metrics
