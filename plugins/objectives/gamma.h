// The negative log-likelihood of a gamma variable whose mean is e^margin: label / mean + margin.
#pragma once

#include "positive_weight.h"

namespace graft::objectives {

struct Gamma : PositiveWeight {
  static constexpr ObjectiveTraits kTraits{.link = Link::kExp, .default_metric = "gamma-deviance"};

  GRAFT_HD static bool Accepts(float label) { return label > 0; }
  static constexpr const char* kAccepted = "above 0 (reg:tweedie also takes 0)";

  GRAFT_HD static float Value(float margin, float label) { return label * Exp(-margin) + margin; }

  GRAFT_HD Derivatives operator()(float margin, float label) const {
    const float ratio = label * Exp(-margin);
    return {1 - ratio, ratio};
  }
};

}  // namespace graft::objectives
