// The losses of quantiles and expectiles, averaged over the levels. At level alpha, an error costs
// 1 - alpha above the label and alpha below, times its size or its square.
#pragma once

#include <cmath>
#include <vector>

#include "graft/metric.h"
#include "graft/sdk/predictions.h"
#include "objectives/levels.h"

namespace graft::metrics {

template <class Levels, bool kSquared>
class AsymmetricLoss final : public Metric {
 public:
  using Options = Levels;
  static constexpr bool kHigherIsBetter = false;
  static constexpr int32_t kSplits = GRAFT_BY_ROWS;

  AsymmetricLoss(Context context, const Levels& levels)
      : context_(context), alphas_(levels.Checked()), predictions_(context) {}

  double Evaluate(const Rows& rows) override {
    const float* labels = SingleLabels(rows, std::ssize(alphas_));
    const Weights weights(rows);
    const View<const float> all = Predictions(context_, rows, predictions_);
    double sum = 0;
    for (int64_t k = 0; k < all.columns(); ++k) {
      const double alpha = alphas_[k];
      const float* predictions = all.Column(k);
      sum += Sum(context_, all.rows(), [=] GRAFT_HD(int64_t row) {
        const double error = double{predictions[row]} - labels[row];
        return weights(row) * (error < 0 ? alpha : 1 - alpha) *
               (kSquared ? error * error : std::abs(error));
      });
    }
    return sum / TotalWeight(context_, rows) / static_cast<double>(all.columns());
  }

 private:
  Context context_;
  std::vector<float> alphas_;
  Buffer<float> predictions_;
};

using QuantileLoss = AsymmetricLoss<objectives::QuantileLevels, false>;
using ExpectileLoss = AsymmetricLoss<objectives::ExpectileLevels, true>;

}  // namespace graft::metrics
