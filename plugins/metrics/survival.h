// Scores of survival models. They read the margins: the logs of hazards, or of times.
#pragma once

#include "graft/metric.h"
#include "objectives/survival/lifetime.h"
#include "objectives/survival/risk_sets.h"

namespace graft::metrics {

// The negative log of the partial likelihood, for each event. As in XGBoost, it has no weights.
class CoxLoss final : public Metric {
 public:
  static constexpr bool kHigherIsBetter = false;

  explicit CoxLoss(Context context) : context_(context) {}

  double Evaluate(const Rows& rows) override {
    objectives::RiskSets sets(context_, rows);
    const float* labels = View<const float>(rows.labels).data();
    const float* margins = View<const float>(rows.margins).data();
    const OrderView latest = sets.order();
    const auto risks = sets.Add(
        [=] GRAFT_HD(int64_t row) { return Exp<double>(objectives::BoundedMargin(margins[row])); });
    const double sum = Sum(context_, RowCount(rows), [=] GRAFT_HD(int64_t place) {
      return labels[latest[place]] > 0
                 ? Log(risks[place]) - objectives::BoundedMargin(margins[latest[place]])
                 : 0;
    });
    const double events = Sum(context_, RowCount(rows),
                              [=] GRAFT_HD(int64_t row) { return labels[row] > 0 ? 1.0 : 0.0; });
    return events > 0 ? sum / events : ieee::Format<double>::kNaN;
  }

 private:
  Context context_;
};

// The weighted mean of score(margin, lower bound, upper bound).
template <class Score>
double MeanOverIntervals(Context context, const Rows& rows, const Score& score) {
  const objectives::Intervals times = objectives::RequireIntervals(context, rows);
  const float* margins = View<const float>(rows.margins).data();
  const Weights weights(rows);
  const double sum = Sum(context, RowCount(rows), [=] GRAFT_HD(int64_t row) {
    return weights(row) * score(margins[row], times.lower[row], times.upper[row]);
  });
  return sum / TotalWeight(context, rows);
}

class AftLoss final : public Metric {
 public:
  using Options = objectives::LifetimeOptions;
  static constexpr bool kHigherIsBetter = false;
  static constexpr int32_t kSplits = GRAFT_BY_ROWS;

  AftLoss(Context context, const Options& options)
      : context_(context), lifetime_(options.Model()) {}

  double Evaluate(const Rows& rows) override {
    const objectives::Lifetime lifetime = lifetime_;
    return MeanOverIntervals(context_, rows,
                             [=] GRAFT_HD(double margin, double lower, double upper) {
                               return -Log(Max(lifetime.Likelihood(margin, lower, upper),
                                               objectives::Lifetime::kLeastLikelihood));
                             });
  }

 private:
  Context context_;
  objectives::Lifetime lifetime_;
};

// The share of the rows whose predicted time lies within their bounds.
class IntervalAccuracy final : public Metric {
 public:
  static constexpr bool kHigherIsBetter = true;
  static constexpr int32_t kSplits = GRAFT_BY_ROWS;

  explicit IntervalAccuracy(Context context) : context_(context) {}

  double Evaluate(const Rows& rows) override {
    return MeanOverIntervals(context_, rows,
                             [] GRAFT_HD(double margin, double lower, double upper) {
                               const double time = Exp(margin);
                               return time >= lower && time <= upper ? 1.0 : 0.0;
                             });
  }

 private:
  Context context_;
};

}  // namespace graft::metrics
