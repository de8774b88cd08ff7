// |margin - label|, smoothed into a pseudo-Huber loss whose slope is the errors' present scale.
// Each round minimises a parabola above that, so a leaf never overshoots.
#pragma once

#include <span>

#include "error_scale.h"
#include "pseudo_huber.h"

namespace graft::objectives {

class AbsoluteError final : public Objective {
 public:
  static constexpr ObjectiveTraits kTraits{.default_metric = "mae", .surrogate_hessian = true};
  static constexpr int32_t kSplits = GRAFT_BY_ROWS;

  explicit AbsoluteError(Context context) : context_(context) {}

  // One step from the mean toward the median.
  void Start(const Rows& rows, std::span<float> scores) override {
    RequireRows(context_, rows, kTraits.labels);
    total_weight_ = TotalWeight(context_, rows);
    for (int64_t target = 0; target < std::ssize(scores); ++target) {
      const float* labels = View<const float>(rows.labels).Column(target);
      const float mean = WeightedMean(context_, rows, labels);
      const auto error = [=] GRAFT_HD(int64_t row) { return mean - labels[row]; };
      const float scale = ErrorScale(context_, rows, total_weight_, error);
      const auto slopes = [=] GRAFT_HD(int64_t row) { return HuberBound(error(row), scale); };
      scores[target] =
          static_cast<float>(mean + NewtonStep(context_, RowCount(rows), Weights(rows), slopes));
    }
  }

  void Differentiate(const Rows& rows, int64_t /*round*/, const Gradients& out) override {
    const View<const float> targets = rows.labels;
    for (int64_t target = 0; target < targets.columns(); ++target) {
      const float* labels = targets.Column(target);
      const float* margins = View<const float>(rows.margins).Column(target);
      const auto error = [=] GRAFT_HD(int64_t row) { return margins[row] - labels[row]; };
      const float scale = ErrorScale(context_, rows, total_weight_, error);
      WriteWeighted(context_, rows, out, target,
                    [=] GRAFT_HD(int64_t row) { return HuberBound(error(row), scale); });
    }
  }

 private:
  Context context_;
  double total_weight_ = 0;
};

}  // namespace graft::objectives
