// The parameter that squared error, gamma and the logistic loss share.
#pragma once

#include "graft/declarations.h"
#include "graft/sdk/row_objective.h"

namespace graft::objectives {

struct PositiveWeight : RowLoss {
  double scale_pos_weight = 1;

  void Declare(Declarations& declare) {
    declare(scale_pos_weight, "scale_pos_weight", "Multiplies the weight of rows whose label is 1.")
        .AtLeast(0)
        .AtMost(1e38);
  }

  GRAFT_HD float Weight(float label) const {
    const auto scale = static_cast<float>(scale_pos_weight);
    return label == 1 ? scale : 1;
  }
};

}  // namespace graft::objectives
