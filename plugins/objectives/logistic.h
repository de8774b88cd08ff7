// -label ln p - (1 - label) ln(1 - p), where p is the sigmoid of the margin.
#pragma once

#include "graft/sdk/link.h"
#include "positive_weight.h"

namespace graft::objectives {

struct Logistic : PositiveWeight {
  static constexpr ObjectiveTraits kTraits{Link::kLogistic, Labels::kBinary, "logloss"};
  static constexpr float kLeastHessian = 1e-16F;  // for where p rounds to 0 or 1

  static float StartScore(float mean_label) { return StartProbability(mean_label); }

  GRAFT_HD static float Value(float margin, float label) {
    return label * Softplus(-margin) + (1 - label) * Softplus(margin);
  }

  GRAFT_HD Derivatives operator()(float margin, float label) const {
    const float p = Sigmoid(margin);
    return {p - label, Max(p * (1 - p), kLeastHessian)};
  }
};

struct LogisticRegression : Logistic {
  static constexpr ObjectiveTraits kTraits{Link::kLogistic, Labels::kReal, "rmse"};

  GRAFT_HD static bool Accepts(float label) { return label >= 0 && label <= 1; }
  static constexpr const char* kAccepted = "from 0 to 1";
};

// It predicts the margin. As in XGBoost, that starts at the mean label.
struct RawLogistic : Logistic {
  static constexpr ObjectiveTraits kTraits{Link::kIdentity, Labels::kBinary, "logloss"};
};

}  // namespace graft::objectives
