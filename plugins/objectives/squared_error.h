// (margin - label)^2 / 2.
#pragma once

#include "positive_weight.h"

namespace graft::objectives {

struct SquaredError : PositiveWeight {
  GRAFT_HD Derivatives operator()(float margin, float label) const { return {margin - label, 1}; }
};

}  // namespace graft::objectives
