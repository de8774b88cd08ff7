// The pinball loss of each level alpha: an error costs 1 - alpha above the label, and alpha below.
// The step in its gradient is smoothed into a tanh, and each round minimises a parabola above that.
// The derivatives are multiplied by the errors' scale, so that lambda and min_child_weight mean the
// same in any unit.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "error_scale.h"
#include "graft/sdk/row_objective.h"
#include "levels.h"
#include "sorted_labels.h"

namespace graft::objectives {

GRAFT_HD inline Derivatives PinballBound(float error, float alpha, float scale) {
  constexpr float kWidth = 0.04F;       // of the step, as a share of the scale
  constexpr float kLeastRatio = 3e-4F;  // limits how far a wild error can pull a leaf
  const float x = error / scale * (1 / kWidth);
  const float square = x * x;
  // Near 0 the formula cancels, and a series takes over.
  const bool near = square < 0.01F;
  const float near_ratio = 1 - square * (1 / 3.0F - square * (2 / 15.0F));
  const float far_tanh = 1 - 2 / (1 + Exp(Min(Max(2 * x, -20.0F), 20.0F)));
  const float tanh = ieee::Select(near, x * near_ratio, far_tanh);
  const float ratio = ieee::Select(near, near_ratio, far_tanh / x);
  return {scale / 2 * (tanh + 1 - 2 * alpha), Max(ratio, kLeastRatio) * (1 / (2 * kWidth))};
}

// With the i-th least of n labels at i / (n + 1).
inline float InterpolatedQuantile(const SortedLabels& labels, double count, float alpha) {
  const auto label = [&](double rank) -> double { return labels.Reaching(Min(rank, count)); };
  const double position = alpha * (count + 1);
  const double rank = std::floor(position);
  const double below = label(rank);
  return static_cast<float>(below + (position - rank) * (label(rank + 1) - below));
}

class Quantile final : public Objective {
 public:
  using Options = QuantileLevels;
  static constexpr ObjectiveTraits kTraits{
      .link = Link::kSorted, .default_metric = "quantile", .surrogate_hessian = true};
  static constexpr int32_t kSplits = GRAFT_BY_ROWS;

  Quantile(Context context, const Options& levels) : context_(context), alphas_(levels.Checked()) {}

  ObjectiveShape Describe() override { return {.outputs = static_cast<int32_t>(alphas_.size())}; }

  void Start(const Rows& rows, std::span<float> scores) override {
    SingleLabels(rows, std::ssize(alphas_));
    total_weight_ = TotalWeight(context_, rows);
    const SortedLabels labels(context_, rows, total_weight_);
    const bool weighted = !View<const float>(rows.weights).empty();
    for (size_t k = 0; k < alphas_.size(); ++k) {
      scores[k] = weighted ? labels.AtShare(alphas_[k])
                           : InterpolatedQuantile(labels, total_weight_, alphas_[k]);
    }
  }

  void Differentiate(const Rows& rows, int64_t /*round*/, const Gradients& out) override {
    const float* labels = View<const float>(rows.labels).data();
    for (int64_t k = 0; k < std::ssize(alphas_); ++k) {
      const float alpha = alphas_[k];
      const float* margins = View<const float>(rows.margins).Column(k);
      const auto error = [=] GRAFT_HD(int64_t row) { return margins[row] - labels[row]; };
      const float scale = ErrorScale(context_, rows, total_weight_, error);
      WriteWeighted(context_, rows, out, k,
                    [=] GRAFT_HD(int64_t row) { return PinballBound(error(row), alpha, scale); });
    }
  }

 private:
  Context context_;
  std::vector<float> alphas_;
  double total_weight_ = 0;
};

}  // namespace graft::objectives
