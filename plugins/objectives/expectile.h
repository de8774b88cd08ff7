// For each level alpha, error^2 / 2, times 1 - alpha above the label and alpha below.
// Under the gaps link an output moves its own prediction and all later ones, so they never cross.
#pragma once

#include <span>
#include <vector>

#include "graft/sdk/link.h"
#include "graft/sdk/row_objective.h"
#include "levels.h"

namespace graft::objectives {

// With respect to the prediction.
GRAFT_HD inline Derivatives ExpectileSlopes(float error, float alpha) {
  const float cost = error < 0 ? alpha : 1 - alpha;
  return {cost * error, cost};
}

class Expectile final : public Objective {
 public:
  using Options = ExpectileLevels;
  // The Hessian leaves out the link's own curvature, which may be negative.
  static constexpr ObjectiveTraits kTraits{
      .link = Link::kGaps, .default_metric = "expectile", .surrogate_hessian = true};
  static constexpr int32_t kSplits = GRAFT_BY_ROWS;

  Expectile(Context context, const Options& levels)
      : context_(context), alphas_(context, levels.Checked()) {}

  ObjectiveShape Describe() override { return {.outputs = static_cast<int32_t>(alphas_.size())}; }

  // One step from the mean.
  void Start(const Rows& rows, std::span<float> scores) override {
    const float* labels = SingleLabels(rows, alphas_.size());
    const float* alphas = alphas_.data();
    const float mean = WeightedMean(context_, rows, labels);
    for (int64_t k = 0; k < alphas_.size(); ++k) {
      const auto slopes = [=] GRAFT_HD(int64_t row) {
        return ExpectileSlopes(mean - labels[row], alphas[k]);
      };
      scores[k] =
          static_cast<float>(mean + NewtonStep(context_, RowCount(rows), Weights(rows), slopes));
    }
  }

  void Differentiate(const Rows& rows, int64_t /*round*/, const Gradients& out) override {
    const View<const float> margins = rows.margins;
    const float* labels = View<const float>(rows.labels).data();
    const float* alphas = alphas_.data();
    const Weights weights(rows);
    const View<float> gradients = out.gradients;
    const View<float> hessians = out.hessians;
    ForEachBatch(context_, margins.rows(), [=] GRAFT_HD(int64_t first, int64_t count) {
      const View<const float> own = Batch(margins, first, count);
      const View<float> predictions = Batch(gradients, first, count);  // until each is overwritten
      for (int64_t i = 0; i < count; ++i) predictions(i, 0) = own(i, 0);
      for (int64_t k = 1; k < own.columns(); ++k) {
        for (int64_t i = 0; i < count; ++i)
          predictions(i, k) = AfterGap(predictions(i, k - 1), own(i, k));
      }
      Derivatives later[kBatchItems] = {};  // summed over this prediction and those after it
      for (int64_t k = own.columns() - 1; k >= 0; --k) {
        const float alpha = alphas[k];
        for (int64_t i = 0; i < count; ++i) {
          const int64_t row = first + i;
          const Derivatives slopes = ExpectileSlopes(predictions(i, k) - labels[row], alpha);
          later[i].gradient += slopes.gradient * weights(row);
          later[i].hessian += slopes.hessian * weights(row);
          const float rate = ieee::Select(k == 0, 1.0F, Sigmoid(own(i, k)));
          gradients.Column(k)[row] = later[i].gradient * rate;
          hessians.Column(k)[row] = later[i].hessian * rate * rate;
        }
      }
    });
  }

 private:
  Context context_;
  Buffer<float> alphas_;
};

}  // namespace graft::objectives
