// (ln(1 + margin) - ln(1 + label))^2 / 2.
#pragma once

#include "graft/sdk/row_objective.h"

namespace graft::objectives {

struct SquaredLogError : RowLoss {
  static constexpr ObjectiveTraits kTraits{.default_metric = "rmsle"};
  static constexpr bool kStartsWithStep = true;
  static constexpr float kLeastMargin = -1 + 1e-6F;
  static constexpr float kLeastHessian = 1e-6F;  // far above the label, the loss curves downward

  GRAFT_HD static bool Accepts(float label) { return label > -1; }
  static constexpr const char* kAccepted = "above -1";

  GRAFT_HD static float Value(float margin, float label) {
    const float error = Log1p(Max(margin, kLeastMargin)) - Log1p(label);
    return error * error / 2;
  }

  GRAFT_HD Derivatives operator()(float margin, float label) const {
    margin = Max(margin, kLeastMargin);
    const float error = Log1p(margin) - Log1p(label);
    const float slope = 1 / (1 + margin);
    return {error * slope, Max((1 - error) * slope * slope, kLeastHessian)};
  }
};

}  // namespace graft::objectives
