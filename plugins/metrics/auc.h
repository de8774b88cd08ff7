// The area under the ROC curve: the chance that a positive row scores above a negative one, with a
// tie counting half. Several targets are averaged. Several classes are each held against the rest,
// and averaged by their weight. For rows in groups, see query_auc.h.
#pragma once

#include <cstdint>
#include <limits>

#include "graft/buffer.h"
#include "graft/metric.h"
#include "graft/sdk/predictions.h"
#include "graft/sdk/reduce.h"
#include "graft/sdk/rows.h"
#include "graft/sdk/sort.h"
#include "graft/sdk/sum.h"
#include "query_auc.h"
#include "sides.h"

namespace graft::metrics {

// The weight of some rows, in fixed point. Each side's total over all rows is below 2^63.
struct Tally {
  int64_t positive = 0;
  int64_t negative = 0;

  GRAFT_HD void Add(const Tally& other) {
    positive += other.positive;
    negative += other.negative;
  }
};

// Consecutive rows, in rising order of score. It is all integers, so runs merge exactly.
struct Run {
  using Wide = unsigned __int128;

  uint32_t lowest = ~0U;
  uint32_t highest = 0;
  Tally all;
  Tally at_lowest;  // Only the rows at either end can tie with another run's.
  Tally at_highest;
  Wide points = 0;  // for each positive and negative: 2 if the positive is higher, 1 for a tie

  // The weight of the pairs that take their negative from `a` and their positive from `b`.
  GRAFT_HD static Wide Pairs(const Tally& a, const Tally& b) {
    return Wide{static_cast<uint64_t>(a.negative)} * static_cast<uint64_t>(b.positive);
  }

  // A label between 0 and 1 puts a row on both sides, where it ties with itself.
  GRAFT_HD static Run OfRow(uint32_t score, const Tally& row) {
    return {score, score, row, row, row, Pairs(row, row)};
  }

  GRAFT_HD void Merge(const Run& next) {
    points += next.points + 2 * Pairs(all, next.all);
    if (highest == next.lowest) {
      points += Pairs(next.at_lowest, at_highest) - Pairs(at_highest, next.at_lowest);
    }
    all.Add(next.all);
    if (next.lowest <= lowest) at_lowest.Add(next.at_lowest);
    if (next.highest > highest) at_highest = {};
    at_highest.Add(next.at_highest);
    lowest = Min(lowest, next.lowest);
    highest = Max(highest, next.highest);
  }

  double Area() const {
    return static_cast<double>(points) / static_cast<double>(2 * Pairs(all, all));
  }
};

class Auc final : public Metric {
 public:
  static constexpr bool kHigherIsBetter = true;
  static constexpr int32_t kSplits = GRAFT_BY_QUERIES;

  explicit Auc(Context context)
      : context_(context), predictions_(context), keys_(context), spare_(context) {}

  double Evaluate(const Rows& rows) override {
    if (ScoredByQuery(rows))
      return QueryAuc(context_, rows, Predictions(context_, rows, predictions_).data());
    const int64_t count = RowCount(rows);
    const bool multiclass = RequireSides(context_, rows);
    if (count > int64_t{1} << kRowBits) throw Error("there are over 2^32 rows: score fewer");
    const View<const float> scores = Predictions(context_, rows, predictions_);
    double sum = 0;
    double total = 0;
    for (int64_t output = 0; output < scores.columns(); ++output) {
      const Sides sides = SidesOf(rows, multiclass, output);
      const double positive =
          Sum(context_, count, [=] GRAFT_HD(int64_t row) { return sides.Positive(row); });
      const double negative =
          Sum(context_, count, [=] GRAFT_HD(int64_t row) { return sides.Negative(row); });
      if (positive == 0 || negative == 0) return std::numeric_limits<double>::quiet_NaN();
      Rank(scores.Column(output), count);
      const double weight = multiclass ? positive : 1;
      sum += weight * Area(sides, Scale(positive), Scale(negative));
      total += weight;
    }
    return sum / total;
  }

  // nvcc takes a kernel's body only from a public function, so these two are.
  void Rank(const float* scores, int64_t count) {
    keys_.Resize(count);
    uint64_t* keys = keys_.data();
    ForEach(context_, count, [=] GRAFT_HD(int64_t row) {
      keys[row] = uint64_t{SortKey(scores[row])} << kRowBits | row;
    });
    Sort(context_, keys_, spare_, kRowBits);
  }

  double Area(Sides sides, double positive_scale, double negative_scale) const {
    const uint64_t* keys = keys_.data();
    const auto run_of = [=] GRAFT_HD(int64_t rank) {
      const auto row = static_cast<uint32_t>(keys[rank]);
      return Run::OfRow(keys[rank] >> kRowBits,
                        {static_cast<int64_t>(sides.Positive(row) * positive_scale),
                         static_cast<int64_t>(sides.Negative(row) * negative_scale)});
    };
    return ReduceInOrder<Run>(context_, keys_.size(), run_of).Area();
  }

 private:
  static constexpr int kRowBits = 32;  // A key is a score above a row's number.

  // Brings a side's total weight to between 2^61 and 2^62.
  static double Scale(double total) { return ieee::PowerOfTwo<double>(61 - ieee::Exponent(total)); }

  Context context_;
  Buffer<float> predictions_;
  Buffer<uint64_t> keys_;
  Buffer<uint64_t> spare_;
};

}  // namespace graft::metrics
