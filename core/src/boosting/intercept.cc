#include "boosting/intercept.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "boosting/exact_sum.h"
#include "graft/buffer.h"
#include "graft/ranks.h"

namespace graft {
namespace {

// Newton's method on a rising function, which may be nearly flat far from its root. So a step at
// most doubles the distance from zero, and one that leaves what is known gives way to bisection.
class RootSearch {
 public:
  double Next(double at, double value, double slope) {
    if (value == 0) return at;
    (value < 0 ? low_ : high_) = at;  // An overflow counts as too high.
    const double length = std::fmin(std::abs(value / slope), 1 + std::abs(at));
    const double next = value < 0 ? at + length : at - length;
    return (next > low_ && next < high_) || !bracketed() ? next : std::midpoint(low_, high_);
  }

  bool bracketed() const { return std::isfinite(high_ - low_); }

 private:
  double low_ = -std::numeric_limits<double>::infinity();
  double high_ = std::numeric_limits<double>::infinity();
};

double Total(View<const float> array, int64_t column, Context context) {
  std::vector<float> values(array.rows());
  context.Copy(values.data(), array.Column(column), array.rows());
  context.Wait();
  return ExactSum({values.data(), array.rows()}, context);
}

}  // namespace

std::vector<float> StartMargins(const Model& model, Predictor& predictor, Context context) {
  const Buffer<float> margins(context, model.outputs());
  predictor.Load({{}, model.base_scores, model.link});
  predictor.Predict({DensePage({nullptr, 1, 0, context.device()}),
                     {margins.data(), 1, model.outputs(), context.device()}});
  return margins.Download();
}

void SetIntercepts(View<const float> offsets, std::span<const float> intercepts,
                   View<float> margins, Context context) {
  std::vector<float> values(offsets.rows());
  for (int64_t output = 0; output < margins.columns(); ++output) {
    for (int64_t row = 0; row < offsets.rows(); ++row)
      values[row] = offsets(row, output) + intercepts[output];
    context.Copy(margins.Column(output), values.data(), offsets.rows());
  }
}

std::vector<float> FitIntercepts(Objective& objective, const Rows& rows, View<const float> offsets,
                                 std::vector<float> start, const Gradients& scratch,
                                 Context context) {
  constexpr int kMostSteps = 100;
  constexpr double kTolerance = 1e-6;
  const auto count = static_cast<double>(ShareOfRows(context, offsets.rows()).total);
  for (int64_t output = 0; output < std::ssize(start); ++output) {
    const double sum = ExactSum(offsets.Transposed().Rows(output, 1).Transposed(), context);
    start[output] -= static_cast<float>(sum / count);
  }

  std::vector<float> intercepts = start;
  std::vector<RootSearch> searches(start.size());
  std::vector<bool> moving(start.size(), true);
  for (int step = 0; step < kMostSteps && std::ranges::count(moving, true) > 0; ++step) {
    SetIntercepts(offsets, intercepts, rows.margins, context);
    objective.Differentiate(rows, 0, scratch);
    for (int64_t output = 0; output < std::ssize(intercepts); ++output) {
      const double at = intercepts[output];
      const double value = Total(scratch.gradients, output, context);
      const double next =
          searches[output].Next(at, value, Total(scratch.hessians, output, context));
      moving[output] = std::abs(next - at) > kTolerance * (std::abs(at) + kTolerance);
      intercepts[output] = static_cast<float>(next);
    }
  }
  for (size_t output = 0; output < start.size(); ++output) {
    if (moving[output] && !searches[output].bracketed()) intercepts[output] = start[output];
  }
  return intercepts;
}

}  // namespace graft
