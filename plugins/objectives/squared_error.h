// (margin - label)^2 / 2.
#pragma once

#include "positive_weight.h"

namespace graft::objectives {

struct SquaredError : PositiveWeight {
  GRAFT_HD static float Value(float margin, float label) {
    return (margin - label) * (margin - label) / 2;
  }

  GRAFT_HD Derivatives operator()(float margin, float label) const { return {margin - label, 1}; }
};

}  // namespace graft::objectives
