// The negative log-likelihood of the times under an accelerated failure time model.
#pragma once

#include <span>

#include "lifetime.h"

namespace graft::objectives {

class Aft final : public Objective {
 public:
  using Options = LifetimeOptions;
  // The derivatives are clipped.
  static constexpr ObjectiveTraits kTraits{
      .link = Link::kExp, .default_metric = "aft-nloglik", .surrogate_hessian = true};
  static constexpr int32_t kSplits = GRAFT_BY_ROWS;

  Aft(Context context, const Options& options) : context_(context), lifetime_(options.Model()) {}

  void Start(const Rows& rows, std::span<float> scores) override {
    RequireIntervals(context_, rows);
    scores[0] = 0.5F;  // XGBoost's, whatever the times
  }

  void Differentiate(const Rows& rows, int64_t /*round*/, const Gradients& out) override {
    const Lifetime lifetime = lifetime_;
    const Intervals times = Intervals::Of(rows);
    const float* margins = View<const float>(rows.margins).data();
    WriteWeighted(context_, rows, out, 0, [=] GRAFT_HD(int64_t row) {
      return lifetime.Slopes(margins[row], times.lower[row], times.upper[row]);
    });
  }

 private:
  Context context_;
  Lifetime lifetime_;
};

}  // namespace graft::objectives
