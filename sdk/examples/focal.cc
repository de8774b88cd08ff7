// An Objective for every device: the focal loss, which turns a classifier's effort to the rows that
// it gets wrong. With p the probability given to the true class, it is -(1 - p)^gamma ln p.
#include <graft/sdk/link.h>
#include <graft/sdk/plugin.h>
#include <graft/sdk/row_objective.h>

using namespace graft;

struct Focal : RowLoss {
  static constexpr ObjectiveTraits kTraits{Link::kLogistic, Labels::kBinary, "logloss"};

  double gamma = 2;  // declared under another name, since the updater has a `gamma` too

  void Declare(Declarations& declare) {
    declare(gamma, "focal_gamma", "How far easy rows are discounted. 0 is the logistic loss.")
        .AtLeast(0);
  }

  static float StartScore(float mean_label) { return StartProbability(mean_label); }

  struct Terms {
    float value;
    float slope;
    float curvature;
  };

  // For a row of class 1. A row of class 0 is its mirror image.
  GRAFT_HD Terms Positive(float margin) const {
    const auto power = static_cast<float>(gamma);
    const float p = Sigmoid(margin);
    const float q = Sigmoid(-margin);
    const float surprise = Softplus(-margin);
    const float discount = Exp(-power * Softplus(margin));  // q^gamma
    const float pull = power * p * surprise + q;
    return {discount * surprise, -discount * pull,
            discount * p * (q * (1 + power - power * surprise) + power * pull)};
  }

  GRAFT_HD float Value(float margin, float label) const {
    return label * Positive(margin).value + (1 - label) * Positive(-margin).value;
  }

  GRAFT_HD Derivatives operator()(float margin, float label) const {
    const Terms one = Positive(margin);
    const Terms zero = Positive(-margin);
    // The loss is not convex, and a leaf needs a positive Hessian.
    return {label * one.slope - (1 - label) * zero.slope,
            Max(label * one.curvature + (1 - label) * zero.curvature, 1e-16F)};
  }
};

GRAFT_PLUGIN(plugin) {
  plugin.Add<RowObjective<Focal>>({.name = "focal", .help = "The focal loss, for two classes."});
}
