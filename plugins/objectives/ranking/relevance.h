// What the ranking objectives and metrics both make of labels.
#pragma once

#include <cstdint>

#include "graft/declarations.h"
#include "graft/sdk/order.h"

namespace graft::objectives {

// How many places count, where nothing says.
inline constexpr int64_t kDefaultTop = 32;

// What a label is worth to NDCG.
struct Gain {
  static constexpr float kHighestGrade = 31;

  bool exponential = true;

  void Declare(Declarations& declare) {
    declare(exponential, "ndcg_exp_gain", "NDCG's gain is 2^label - 1, and not the label itself.");
  }

  GRAFT_HD double operator()(float label) const {
    return exponential ? ieee::PowerOfTwo<double>(static_cast<int32_t>(label)) - 1 : label;
  }
};

inline void RequireGrades(Context context, const Rows& rows, Gain gain) {
  const auto accepts = [=] GRAFT_HD(float label) {
    return gain.exponential ? IsWholeUpTo(label, Gain::kHighestGrade) : label >= 0;
  };
  RequireLabels(
      context, rows, accepts,
      gain.exponential ? "whole numbers from 0 to 31, unless ndcg_exp_gain=false" : "at least 0");
}

inline void RequireRelevantOrNot(Context context, const Rows& rows) {
  RequireLabels(
      context, rows, [] GRAFT_HD(float label) { return IsWholeUpTo(label, 1); },
      "0 or 1 (for grades, see ndcg)");
}

GRAFT_HD inline double Log2(double x) { return Log(x) / (ieee::kLn2High + ieee::kLn2Low); }

// Ranks count from 0.
GRAFT_HD inline double Discount(int64_t rank) { return 1 / Log2(static_cast<double>(rank + 2)); }

// Each query's discounted cumulative gain, over the first `top` places.
inline Buffer<double> Dcg(const Groups& groups, OrderView order, const float* labels, Gain gain,
                          int64_t top) {
  const Buffer<double> storage(groups.context(), Min<int64_t>(top, groups.sizes().largest));
  double* discounts = storage.data();
  ForEach(groups.context(), storage.size(),
          [=] GRAFT_HD(int64_t rank) { discounts[rank] = Discount(rank); });
  const GroupsView queries = groups.view();
  return SumGroups(groups, [=] GRAFT_HD(int64_t place) {
    const int64_t rank = queries.Position(place);
    return rank < top ? gain(labels[order[place]]) * discounts[rank] : 0;
  });
}

}  // namespace graft::objectives
