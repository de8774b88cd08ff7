// Scores of each query's top places, averaged by the queries' weights. Rows that tie keep their
// order in the data. "ndcg@5" looks at five places. A query with no relevant row scores 1, or after
// "-", 0.
#pragma once

#include <cmath>
#include <cstdint>

#include "graft/metric.h"
#include "graft/sdk/predictions.h"
#include "objectives/ranking/relevance.h"

namespace graft::metrics {

// What a Score is given.
struct Ranked {
  const Rows& rows;
  const Groups& groups;
  const float* labels;
  OrderView order;
  int64_t top;
  double if_irrelevant;
};

// A Score gives the weighted sum of the queries' scores.
template <class Score>
class RankingMetric final : public Metric {
 public:
  using Options = Score;
  static constexpr bool kHigherIsBetter = true;
  static constexpr int32_t kSuffixes = GRAFT_SUFFIX_NUMBER | GRAFT_SUFFIX_MINUS;
  static constexpr int32_t kSplits = GRAFT_BY_QUERIES;

  RankingMetric(Context context, const Score& score, const Suffix& suffix)
      : context_(context),
        score_(score),
        minus_(suffix.minus),
        predictions_(context),
        order_(context) {
    const double top = suffix.number.value_or(objectives::kDefaultTop);
    if (top < 1 || top != std::floor(top))
      throw Error("the number of places after \"@\" must be a whole number above 0");
    top_ = static_cast<int64_t>(Min<double>(top, UINT32_MAX));
  }

  double Evaluate(const Rows& given) override {
    Rows rows = given;
    const float* labels = SingleLabels(rows);
    // A classifier needs no queries: its rows are one list.
    const bool one_list = !HasGroups(rows) && Link{rows.link} == Link::kLogistic;
    if (one_list) rows.weights = View<const float>();
    const Groups groups =
        one_list ? Groups::Whole(context_, RowCount(rows)) : Groups(context_, rows);
    const double total_weight = TotalGroupWeight(groups, rows);
    const OrderView order = order_.Rank(groups, Predictions(context_, rows, predictions_).data());
    return score_.WeightedSum({rows, groups, labels, order, top_, minus_ ? 0.0 : 1.0}) /
           total_weight;
  }

 private:
  Context context_;
  Score score_;
  int64_t top_ = 0;
  bool minus_;
  Buffer<float> predictions_;
  Order order_;
};

// The share of the top places that hold a relevant row.
struct Precision {
  static double WeightedSum(const Ranked& ranked) {
    objectives::RequireRelevantOrNot(ranked.groups.context(), ranked.rows);
    const GroupsView queries = ranked.groups.view();
    const Weights weights(ranked.rows);
    const float* labels = ranked.labels;
    const OrderView order = ranked.order;
    const int64_t top = ranked.top;
    return Sum(ranked.groups.context(), ranked.groups.rows(), [=] GRAFT_HD(int64_t place) {
      const RowRange head = queries.Around(place).Part(0, top);
      return place < head.end ? double{weights(place)} * labels[order[place]] / head.size() : 0;
    });
  }
};

// The sum of the precisions at the relevant top places, over how many of those there could be.
struct MeanAveragePrecision {
  static double WeightedSum(const Ranked& ranked) {
    const Context context = ranked.groups.context();
    objectives::RequireRelevantOrNot(context, ranked.rows);
    const GroupsView queries = ranked.groups.view();
    const Weights weights(ranked.rows);
    const float* labels = ranked.labels;
    const OrderView order = ranked.order;
    const auto top = static_cast<double>(ranked.top);
    const double if_irrelevant = ranked.if_irrelevant;
    const Buffer<Total> storage(context, ranked.groups.rows());
    Total* hits = storage.data();  // down to each place
    ScanGroups<Total>(
        ranked.groups, [=] GRAFT_HD(int64_t place) { return Total{labels[order[place]]}; },
        StoreIn<Total>{hits});
    return Sum(context, ranked.groups.rows(), [=] GRAFT_HD(int64_t place) {
      const auto rank = static_cast<double>(queries.Position(place) + 1);
      if (rank > top) return 0.0;
      const double possible = Min(hits[queries.Around(place).end - 1].value, top);
      if (possible == 0) return rank == 1 ? weights(place) * if_irrelevant : 0;
      return weights(place) * labels[order[place]] * hits[place].value / (rank * possible);
    });
  }
};

// The discounted cumulative gain, over the best that the query allows. As in XGBoost, the 1 that a
// query with no relevant row scores is not multiplied by its weight.
struct Ndcg : objectives::Gain {
  double WeightedSum(const Ranked& ranked) const {
    const Groups& groups = ranked.groups;
    objectives::RequireGrades(groups.context(), ranked.rows, *this);
    Order best(groups.context());
    const Buffer<double> dcg = Dcg(groups, ranked.order, ranked.labels, *this, ranked.top);
    const Buffer<double> ideal_dcg =
        Dcg(groups, best.Rank(groups, ranked.labels), ranked.labels, *this, ranked.top);
    const double* gains = dcg.data();
    const double* ideals = ideal_dcg.data();
    const GroupsView queries = groups.view();
    const Weights weights(ranked.rows);
    const double if_irrelevant = ranked.if_irrelevant;
    return Sum(groups.context(), groups.count(), [=] GRAFT_HD(int64_t query) {
      return ideals[query] > 0 ? weights(queries[query].begin) * gains[query] / ideals[query]
                               : if_irrelevant;
    });
  }
};

}  // namespace graft::metrics
