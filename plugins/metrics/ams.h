// The approximate median significance of the rows that score highest, as in the Higgs challenge.
// "ams@0.15" selects that share of the rows. With 0 or 1, it selects as many as do best.
#pragma once

#include <cmath>

#include "curve.h"
#include "graft/metric.h"
#include "graft/sdk/predictions.h"

namespace graft::metrics {

struct Significance {
  double value = 0;

  GRAFT_HD static Significance Of(const Selected& selected) {
    constexpr double kAddedBackground = 10;
    const double signal = selected.positive;
    const double background = selected.negative + kAddedBackground;
    return {std::sqrt(2 * Max((signal + background) * Log1p(signal / background) - signal, 0.0))};
  }

  GRAFT_HD void Merge(const Significance& other) { value = Max(value, other.value); }
};

class Ams final : public Metric {
 public:
  static constexpr bool kHigherIsBetter = true;
  static constexpr int32_t kSuffixes = GRAFT_SUFFIX_NUMBER;

  Ams(Context context, const Suffix& suffix)
      : context_(context),
        share_(static_cast<float>(suffix.number.value_or(0))),
        predictions_(context),
        curve_(context) {
    if (share_ < 0 || share_ > 1)
      throw Error("the share of the rows after \"ams@\" must be from 0 to 1");
  }

  double Evaluate(const Rows& rows) override {
    const float* labels = SingleLabels(rows);
    RequireRows(context_, rows, Labels::kBinary);
    const int64_t count = RowCount(rows);
    const Weights weights(rows);
    curve_.Trace(Groups::Whole(context_, count), Predictions(context_, rows, predictions_).data(),
                 [=] GRAFT_HD(int64_t row) {
                   return labels[row] > 0.5F ? Selected{weights(row), 0}
                                             : Selected{0, weights(row)};
                 });
    const Selected* points = curve_.points();
    const auto selected = static_cast<int64_t>(share_ * static_cast<float>(count));
    if (selected > 0 && selected < count)
      return Significance::Of(Fetch(context_, points + selected - 1)).value;
    const OrderView order = curve_.order();
    const auto at_cut = [=] GRAFT_HD(int64_t place) {
      return order.Tied(place, place + 1) ? Significance{} : Significance::Of(points[place]);
    };
    return Reduce<Significance>(context_, count - 1, at_cut).value;
  }

 private:
  Context context_;
  float share_;
  Buffer<float> predictions_;
  Curve curve_;
};

}  // namespace graft::metrics
