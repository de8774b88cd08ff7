// LambdaMART (Burges, 2010). Each round ranks every query by its margins, lets pairs of rows pull
// on each other (pair.h), and scales each query's pulls by its weight.
//
// A Measure has:
//   kName     its metric
//   Start     checks the labels, and writes each row's relevance and each place's discount
//   Refresh   writes each place's potential, after the rows have moved
//   Change    how far the measure would move if two documents swapped places
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "options.h"
#include "position_bias.h"
#include "sampled_pairs.h"
#include "top_pairs.h"

namespace graft::objectives {

// What a Measure's Start reads and writes.
struct RankingStart {
  const Rows& rows;
  const Groups& groups;
  const RankingOptions& options;
  const float* labels;
  float* relevance;     // by row
  Document* documents;  // by place
};

// All that a ranking objective keeps from round to round, and its steps that suit any measure.
struct Queries {
  Queries(Context context, const Rows& rows, const RankingOptions& options)
      : groups(context, rows),
        mean_weight(TotalGroupWeight(groups, rows) / static_cast<double>(groups.total_count())),
        order(context),
        relevance(context, groups.rows()),
        documents(context, groups.rows()) {
    if (options.sampled()) {
      sampled_pairs.emplace(groups, SingleLabels(rows), options.pairs());
    } else {
      top_pairs.emplace(groups, options.pairs());
    }
    if (options.unbiased) {
      bias.emplace(groups, options.sampled() ? kDefaultTop : options.pairs(), options.bias_norm);
    }
  }

  void Rank(const float* margins) {
    const OrderView ranked = order.Rank(groups, margins);
    const float* by_row = relevance.data();
    Document* by_place = documents.data();
    ForEach(groups.context(), groups.rows(), [=] GRAFT_HD(int64_t place) {
      by_place[place].score = margins[ranked[place]];
      by_place[place].relevance = by_row[ranked[place]];
    });
    if (bias) bias->Mark(groups, ranked, by_place);
  }

  // For each query, the factor that takes the total size of its pulls, s, to log2(1 + s).
  Buffer<double> Damping(const Pull* pulls) const {
    Buffer<double> storage =
        SumGroups(groups, [=] GRAFT_HD(int64_t place) { return pulls[place].size; });
    double* sizes = storage.data();
    ForEach(groups.context(), groups.count(), [=] GRAFT_HD(int64_t query) {
      const double size = sizes[query];
      sizes[query] = size > 0 ? Log1p(size) / Log(2.0) / size : 1;
    });
    return storage;
  }

  void Write(const Rows& rows, const RankingOptions& options, const Pull* pulls,
             const Gradients& out) const {
    const bool damped = options.normalization && !options.sampled();
    const bool averaged = options.normalization && options.sampled();
    const Buffer<double> storage = damped ? Damping(pulls) : Buffer<double>(groups.context());
    const double* damping = storage.data();
    const double share = 1 / mean_weight / static_cast<double>(averaged ? options.pairs() : 1);
    const uint32_t* query_of = groups.view().group_of;
    const OrderView ranked = order.view();
    const Weights weights(rows);
    float* gradients = View<float>(out.gradients).data();
    float* hessians = View<float>(out.hessians).data();
    ForEach(groups.context(), groups.rows(), [=] GRAFT_HD(int64_t place) {
      const auto factor =
          static_cast<float>(weights(place) * share * (damped ? damping[query_of[place]] : 1));
      gradients[ranked[place]] = pulls[place].gradient * factor;
      hessians[ranked[place]] = pulls[place].hessian * factor;
    });
  }

  Groups groups;
  double mean_weight;  // of a query
  Order order;
  Buffer<float> relevance;
  Buffer<Document> documents;
  std::optional<TopPairs> top_pairs;  // One of these two is there.
  std::optional<SampledPairs> sampled_pairs;
  std::optional<PositionBias> bias;
};

template <class Measure>
class LambdaRank final : public Objective {
 public:
  using Options = RankingOptions;
  static constexpr ObjectiveTraits kTraits{.default_metric = Measure::kName,
                                           .surrogate_hessian = true};
  static constexpr int32_t kSplits = GRAFT_BY_ROWS;

  LambdaRank(Context context, const Options& options) : context_(context), options_(options) {}

  ObjectiveShape Describe() override {
    if (options_.sampled()) return {};
    return {.default_metric = std::string(Measure::kName) + "@" + std::to_string(options_.top())};
  }

  void Start(const Rows& rows, std::span<float> scores) override {
    const float* labels = SingleLabels(rows);
    Queries& queries = queries_.emplace(context_, rows, options_);
    Measure::Start({rows, queries.groups, options_, labels, queries.relevance.data(),
                    queries.documents.data()});
    scores[0] = 0;
  }

  void Differentiate(const Rows& rows, int64_t round, const Gradients& out) override {
    Queries& queries = queries_.value();
    queries.Rank(View<const float>(rows.margins).data());
    Measure::Refresh(queries.groups, queries.documents.data());
    const Pull* pulls = queries.bias ? Meet<true>(queries, round) : Meet<false>(queries, round);
    if (queries.bias) queries.bias->Learn(queries.groups, queries.order.view(), pulls);
    queries.Write(rows, options_, pulls, out);
  }

  std::vector<double> Save() override {
    const std::optional<PositionBias>& bias = queries_.value().bias;
    return bias ? bias->Save() : std::vector<double>();
  }

  void Restore(std::span<const double> state) override {
    if (std::optional<PositionBias>& bias = queries_.value().bias) bias->Restore(state);
  }

 private:
  template <bool kUnbiased>
  const Pull* Meet(Queries& queries, int64_t round) const {
    const PairRule<Measure, kUnbiased> rule{queries.documents.data(), options_.score_normalization};
    if (queries.top_pairs) return queries.top_pairs->Meet(queries.groups, rule);
    const uint64_t key = Derive(RoundKey(options_.seed, round), Purpose::kPairs);
    return queries.sampled_pairs.value().Meet(queries.groups, queries.order.view(), rule, key);
  }

  Context context_;
  Options options_;
  std::optional<Queries> queries_;
};

}  // namespace graft::objectives
