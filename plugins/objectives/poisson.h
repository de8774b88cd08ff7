// The negative log-likelihood of a count whose mean is e^margin: mean - label margin.
#pragma once

#include "graft/declarations.h"
#include "graft/sdk/row_objective.h"

namespace graft::objectives {

// For labels of 0 or more, under the exp link.
struct NonNegative : RowLoss {
  GRAFT_HD static bool Accepts(float label) { return label >= 0; }
  static constexpr const char* kAccepted = "at least 0";

  static float StartScore(float mean_label) { return mean_label > 0 ? mean_label : 1e-6F; }
};

struct Poisson : NonNegative {
  static constexpr ObjectiveTraits kTraits{
      .link = Link::kExp, .default_metric = "poisson-nloglik", .surrogate_hessian = true};

  double max_delta_step = 0.7;

  void Declare(Declarations& declare) {
    declare(max_delta_step, "max_delta_step",
            "The most that a leaf may be before eta, or 0 for no limit.")
        .AtLeast(0);
  }

  GRAFT_HD static float Value(float margin, float label) { return Exp(margin) - label * margin; }

  // The Hessian is the greatest within the reach of one leaf.
  GRAFT_HD Derivatives operator()(float margin, float label) const {
    return {Exp(margin) - label, Exp(margin + static_cast<float>(max_delta_step))};
  }
};

}  // namespace graft::objectives
