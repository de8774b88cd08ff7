// The pinball loss of each level alpha: an error costs 1 - alpha above the label, and alpha below.
// The step in its gradient is smoothed into a tanh, and each round minimises a parabola above that.
// The derivatives are multiplied by the errors' scale, so that lambda and min_child_weight mean the
// same in any unit.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "error_scale.h"
#include "graft/sdk/order.h"
#include "graft/sdk/row_objective.h"
#include "levels.h"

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

inline float FetchLabel(Context context, const Rows& rows, OrderView order, int64_t place) {
  const uint64_t key = Fetch(context, order.keys + place);
  return Fetch(context, &View<const float>(rows.labels)(OrderView{&key}[0]));
}

// The least label that has this share of the weight at or below it.
inline void WeightedQuantiles(Context context, const Rows& rows, OrderView falling,
                              std::span<const float> alphas, std::span<float> out) {
  const int64_t count = RowCount(rows);
  const Weights weights(rows);
  const Buffer<Total> storage(context, count);
  Total* up_to = storage.data();
  Scan<Total>(
      context, count,
      [=] GRAFT_HD(int64_t rank) { return Total{weights(falling[count - 1 - rank])}; },
      StoreIn<Total>{up_to});
  const double total = Fetch(context, up_to + count - 1).value;
  for (size_t k = 0; k < alphas.size(); ++k) {
    const double share = total * alphas[k];
    const int64_t rank =
        FindFirst(context, count, [=] GRAFT_HD(int64_t at) { return up_to[at].value >= share; });
    out[k] = FetchLabel(context, rows, falling, count - 1 - rank);
  }
}

// Interpolated, with the i-th least of n labels at i / (n + 1).
inline void PlainQuantiles(Context context, const Rows& rows, OrderView falling,
                           std::span<const float> alphas, std::span<float> out) {
  const int64_t count = RowCount(rows);
  const auto label = [&](int64_t rank) -> double {
    return FetchLabel(context, rows, falling, count - Min(Max<int64_t>(rank, 1), count));
  };
  for (size_t k = 0; k < alphas.size(); ++k) {
    const double position = alphas[k] * static_cast<double>(count + 1);
    const auto rank = static_cast<int64_t>(position);
    const double below = label(rank);
    out[k] =
        static_cast<float>(below + (position - std::floor(position)) * (label(rank + 1) - below));
  }
}

class Quantile final : public Objective {
 public:
  using Options = QuantileLevels;
  static constexpr ObjectiveTraits kTraits{
      .link = Link::kSorted, .default_metric = "quantile", .surrogate_hessian = true};

  Quantile(Context context, const Options& levels) : context_(context), alphas_(levels.Checked()) {}

  ObjectiveShape Describe() override { return {.outputs = static_cast<int32_t>(alphas_.size())}; }

  void Start(const Rows& rows, std::span<float> scores) override {
    const float* labels = SingleLabels(rows, std::ssize(alphas_));
    total_weight_ = TotalWeight(context_, rows);
    Order order(context_);
    const OrderView falling = order.Rank(Groups::Whole(context_, RowCount(rows)), labels);
    if (View<const float>(rows.weights).empty()) {
      PlainQuantiles(context_, rows, falling, alphas_, scores);
    } else {
      WeightedQuantiles(context_, rows, falling, alphas_, scores);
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
