// max(0, 1 - side margin), where the side is -1 for a label of 0, and 1 for a label of 1.
#pragma once

#include "graft/sdk/row_objective.h"

namespace graft::objectives {

struct Hinge : RowLoss {
  static constexpr ObjectiveTraits kTraits{.link = Link::kStep,
                                           .labels = Labels::kBinary,
                                           .default_metric = "error",
                                           .surrogate_hessian = true};
  static constexpr float kLeastHessian = 1e-16F;

  static float StartScore(float mean_label) { return mean_label > 0.5F ? 1 : 0; }

  GRAFT_HD static float Value(float margin, float label) {
    return Max(0.0F, 1 - (2 * label - 1) * margin);
  }

  GRAFT_HD Derivatives operator()(float margin, float label) const {
    const float side = 2 * label - 1;
    const bool short_of_it = side * margin < 1;
    return {short_of_it ? -side : 0, short_of_it ? 1 : kLeastHessian};
  }
};

}  // namespace graft::objectives
