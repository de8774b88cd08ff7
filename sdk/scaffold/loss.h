// Squared error in which predicting too low costs more than predicting too high.
#pragma once

#include <graft/declarations.h>
#include <graft/sdk/row_objective.h>

// GRAFT_HD code also runs on GPUs. For the same bytes there, take exp and log from
// graft/sdk/maths.h.
struct Loss : graft::RowLoss {
  double under_cost = 2;

  void Declare(graft::Declarations& declare) {
    declare(under_cost, "under_cost", "Multiplies the loss of a prediction that is too low.")
        .Above(0);
  }

  GRAFT_HD float Cost(float error) const {
    const auto under = static_cast<float>(under_cost);
    return error < 0 ? under : 1;
  }

  // Training does not use this. `graft check-plugin` holds the derivatives against it.
  GRAFT_HD float Value(float margin, float label) const {
    const float error = margin - label;
    return Cost(error) * error * error / 2;
  }

  GRAFT_HD graft::Derivatives operator()(float margin, float label) const {
    const float error = margin - label;
    return {.gradient = Cost(error) * error, .hessian = Cost(error)};
  }
};
