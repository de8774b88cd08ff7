// The regularised second-order loss: what a leaf is worth, and what a split gains.
#pragma once

#include "graft/sdk/maths.h"
#include "tree/options.h"
#include "tree/sums.h"

namespace graft::tree {

// The weights that monotone constraints leave to a node and to all below it.
struct Bounds {
  double lower = -ieee::Format<double>::kInfinity;
  double upper = ieee::Format<double>::kInfinity;
};

// How a node stands on one of its tree's outputs.
struct Target {
  Sums total;
  Bounds bounds;
};

// The penalties, in the units of one Scale, so that a search never converts its sums back.
// Weights come out in units of scale.h / scale.g, and scores in units of scale.h / scale.g^2.
class Penalties {
 public:
  Penalties() = default;
  Penalties(const GrowthOptions& options, const Scale& scale)
      : lambda_(options.lambda * scale.h),
        alpha_(options.alpha * scale.g),
        max_step_(options.max_delta_step > 0 ? options.max_delta_step * scale.g / scale.h
                                             : ieee::Format<double>::kInfinity),
        least_(Max(options.min_child_weight * scale.h, 1.0)) {}

  // The least Hessian of a child; with several outputs, the least mean.
  GRAFT_HD double least() const { return least_; }

  // The value that minimises the loss of rows with these sums. Their Hessian must be positive.
  GRAFT_HD double Weight(const Sums& sums) const {
    const double size = Min(Shrunk(sums.g) / (sums.h + lambda_), max_step_);
    return sums.g > 0 ? -size : size;
  }

  // Twice the fall in the loss that Weight brings.
  GRAFT_HD double Score(const Sums& sums) const {
    return Numerator(sums.g, sums.h + lambda_) / (sums.h + lambda_);
  }

  // The sum of two children's scores, with one division; or 0 if either child is too light.
  GRAFT_HD double Score(double left_g, double left_h, double right_g, double right_h) const {
    const double left = left_h + lambda_;
    const double right = right_h + lambda_;
    const double score =
        (Numerator(left_g, left) * right + Numerator(right_g, right) * left) / (left * right);
    return Min(left_h, right_h) >= least_ ? score : 0;
  }

  GRAFT_HD double Score(const Sums& left, const Sums& right) const {
    return Score(left.g, left.h, right.g, right.h);
  }

  // Negative only if that score is below `floor`. It costs no division, and leaves out the
  // penalties that could only lower the score.
  GRAFT_HD double Promise(double left_g, double left_h, double right_g, double right_h,
                          double floor) const {
    constexpr double kAllowForRounding = 1 - 1e-12;
    const double left = left_h + lambda_;
    const double right = right_h + lambda_;
    return (left_g * left_g - floor * kAllowForRounding * left) * right + right_g * right_g * left;
  }

  // The rest serve where weights have bounds, and take any sums.

  GRAFT_HD double Weight(const Sums& sums, const Bounds& bounds) const {
    return Min(Max(sums.h > 0 ? Weight(sums) : 0, bounds.lower), bounds.upper);
  }

  // Twice the fall in the loss that any weight brings.
  GRAFT_HD double ScoreAt(const Sums& sums, double weight) const {
    return -2 * (sums.g * weight + alpha_ * Max(weight, -weight)) -
           (sums.h + lambda_) * weight * weight;
  }

  struct Children {
    double left;
    double right;
  };

  // A direction of 1 or -1 is the sign that right - left may have. Children that would break it
  // both take the node's own weight, and so gain nothing.
  GRAFT_HD Children Weights(const Target& node, double own_weight, const Sums& left,
                            int direction) const {
    const Children free{Weight(left, node.bounds), Weight(node.total - left, node.bounds)};
    return direction * (free.right - free.left) < 0 ? Children{own_weight, own_weight} : free;
  }

  GRAFT_HD double Gain(const Target& node, double own_weight, const Sums& left,
                       int direction) const {
    const Children weights = Weights(node, own_weight, left, direction);
    return ScoreAt(left, weights.left) + ScoreAt(node.total - left, weights.right) -
           ScoreAt(node.total, own_weight);
  }

 private:
  GRAFT_HD double Shrunk(double g) const { return Max(Max(g, -g) - alpha_, 0.0); }

  // With w = pull / curvature the score is pull^2 / curvature. Where max_delta_step holds w back,
  // only `allowed` of the pull acts.
  GRAFT_HD double Numerator(double g, double curvature) const {
    const double pull = Shrunk(g);
    const double allowed = Min(pull, max_step_ * curvature);
    return allowed * (pull + pull - allowed);
  }

  double lambda_ = 0;
  double alpha_ = 0;
  double max_step_ = 0;
  double least_ = 0;
};

}  // namespace graft::tree
