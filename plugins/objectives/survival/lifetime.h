// The accelerated failure time model: ln time = margin + scale * noise. A time is known exactly, or
// only to lie in an interval, which may start at 0 or have no end.
#pragma once

#include <string>

#include "graft/declarations.h"
#include "graft/sdk/row_objective.h"
#include "noise.h"

namespace graft::objectives {

// Each row's bounds, or if there are none, its label as both.
struct Intervals {
  const float* lower;
  const float* upper;

  static Intervals Of(const Rows& rows) {
    const View<const float> bounds = rows.bounds;
    if (!bounds.empty()) return {bounds.Column(0), bounds.Column(1)};
    const float* labels = SingleLabels(rows);
    return {labels, labels};
  }
};

inline Intervals RequireIntervals(Context context, const Rows& rows) {
  const Intervals times = Intervals::Of(rows);
  if (View<const float>(rows.margins).columns() != 1)
    throw Error("a lifetime takes one output, but the model has several");
  if (View<const float>(rows.bounds).empty()) {
    RequireLabels(
        context, rows, [] GRAFT_HD(float label) { return label > 0; },
        "times above 0 (for censored times, give --label-lower and --label-upper)");
    return times;
  }
  const int64_t bad = FindFirst(context, RowCount(rows), [=] GRAFT_HD(int64_t row) {
    constexpr float kInfinity = ieee::Format<float>::kInfinity;
    const float lower = times.lower[row];
    const bool starts = (lower >= 0 && lower < kInfinity) || lower == -kInfinity;
    return !starts || times.upper[row] <= 0 || times.upper[row] < lower;
  });
  if (bad == Least::kNone) return times;
  RefuseRow(rows, bad, "interval",
            NumberText(Fetch(context, times.lower + bad)) + " to " +
                NumberText(Fetch(context, times.upper + bad)),
            "it must start at a finite time of 0 or more, and end above 0 and no earlier");
}

struct Lifetime {
  static constexpr double kLeastLikelihood = 1e-12;

  Noise noise;
  double scale;

  // The density of an exact time, or the chance of an interval.
  GRAFT_HD double Likelihood(double margin, double lower, double upper) const {
    if (lower == upper) return At(margin, upper).density / (scale * upper);
    return Between(At(margin, lower), At(margin, upper));
  }

  // Of -ln Likelihood.
  GRAFT_HD Derivatives Slopes(double margin, double lower, double upper) const {
    if (lower == upper) return Exact(At(margin, upper));
    const NoiseAt start = At(margin, lower);
    const NoiseAt end = At(margin, upper);
    const double chance = Between(start, end);
    // An interval with next to no chance acts as an exact time at its nearer end.
    if (chance <= kLeastLikelihood) return Exact(start.below > start.above ? start : end);
    const double slope = (start.density - end.density) / chance;
    const double bend = (end.density * end.slope - start.density * start.slope) / chance;
    return ByMargin(slope, slope * slope + bend);
  }

 private:
  // From derivatives by the noise. They are limited, so that one wild time cannot rule a leaf.
  GRAFT_HD Derivatives ByMargin(double slope, double curvature) const {
    constexpr double kLimit = 15;
    constexpr double kLeastHessian = 1e-16;
    return {static_cast<float>(Min(Max(-slope / scale, -kLimit), kLimit)),
            static_cast<float>(Min(Max(curvature / (scale * scale), kLeastHessian), kLimit))};
  }

  GRAFT_HD Derivatives Exact(const NoiseAt& at) const { return ByMargin(at.slope, at.curvature); }

  GRAFT_HD NoiseAt At(double margin, double time) const {
    return Evaluate(noise, (Log(Max(time, 0.0)) - margin) / scale);
  }

  GRAFT_HD static double Between(const NoiseAt& start, const NoiseAt& end) {
    return start.below > start.above ? start.above - end.above : end.below - start.below;
  }
};

struct LifetimeOptions {
  std::string distribution = "normal";
  double scale = 1;

  void Declare(Declarations& declare) {
    declare(distribution, "aft_loss_distribution",
            "The distribution of the noise in the log of a time.")
        .OneOf("normal,logistic,extreme");
    declare(scale, "aft_loss_distribution_scale", "The scale of that noise.")
        .AtLeast(1e-30)
        .AtMost(1e30);
  }

  Lifetime Model() const {
    if (distribution == "normal") return {Noise::kNormal, scale};
    return {distribution == "logistic" ? Noise::kLogistic : Noise::kExtreme, scale};
  }
};

}  // namespace graft::objectives
