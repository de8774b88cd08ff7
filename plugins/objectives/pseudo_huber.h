// slope^2 (sqrt(1 + (error / slope)^2) - 1): a parabola near the label, and a line far from it.
#pragma once

#include <cmath>

#include "graft/declarations.h"
#include "graft/sdk/row_objective.h"

namespace graft::objectives {

struct HuberSlope {
  double slope = 1;

  void Declare(Declarations& declare) {
    declare(slope, "huber_slope",
            "The error at which the pseudo-Huber loss turns from square to linear.")
        .AtLeast(1e-30)
        .AtMost(1e30);
  }

  // In a form that loses nothing to cancellation.
  GRAFT_HD double Loss(double error) const {
    return error * error / (std::sqrt(1 + (error / slope) * (error / slope)) + 1);
  }
};

// The gradient, and as the Hessian that of the narrowest parabola that lies above the loss and
// touches it here: gradient / error.
GRAFT_HD inline Derivatives HuberBound(float error, float slope) {
  constexpr float kFar = 1e18F;  // its square is finite
  const float scaled = Min(Max(error / slope, -kFar), kFar);
  const float curvature = 1 / std::sqrt(1 + scaled * scaled);
  return {scaled * curvature * slope, curvature};
}

struct PseudoHuber : RowLoss, HuberSlope {
  static constexpr ObjectiveTraits kTraits{.default_metric = "mphe"};

  GRAFT_HD float Value(float margin, float label) const {
    return static_cast<float>(Loss(margin - label));
  }

  GRAFT_HD Derivatives operator()(float margin, float label) const {
    const Derivatives bound = HuberBound(margin - label, static_cast<float>(slope));
    return {bound.gradient, bound.hessian * bound.hessian * bound.hessian};
  }
};

}  // namespace graft::objectives
