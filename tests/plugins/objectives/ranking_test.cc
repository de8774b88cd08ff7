#include <algorithm>
#include <cmath>
#include <numeric>

#include "plugins/objectives/slopes.h"
#include "support/devices.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using Ranking = DeviceTest;
GRAFT_ON_EACH_DEVICE(Ranking);

// Of labels in ranked order. NDCG is left unnormalised.
double Measure(const std::string& objective, const std::vector<float>& labels, size_t top) {
  double sum = 0;
  double hits = 0;
  for (size_t rank = 0; rank < std::min(top, labels.size()); ++rank) {
    if (labels[rank] == 0) continue;
    hits += 1;
    sum += objective == "rank:map" ? hits / (rank + 1)
                                   : (std::exp2(labels[rank]) - 1) / std::log2(rank + 2);
  }
  return objective == "rank:map" ? sum / hits : sum;
}

// LambdaRank as it is defined: each pair is swapped, and the query is measured again.
struct PlainLambdaRank {
  std::string objective;
  size_t top;
  bool normalised;
  std::vector<double> gradients = {};
  std::vector<double> hessians = {};

  void Add(const std::vector<float>& labels, const std::vector<float>& scores, double weight) {
    const size_t size = labels.size();
    std::vector<size_t> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t row) { return scores[row]; });
    std::vector<float> ranked(size);
    for (size_t rank = 0; rank < size; ++rank) ranked[rank] = labels[order[rank]];
    std::vector<float> best = ranked;
    std::ranges::sort(best, std::greater());
    const double ideal = Measure(objective, best, top);
    const double before = Measure(objective, ranked, size);

    std::vector<double> pulls(size);
    std::vector<double> curvatures(size);
    double total = 0;
    for (size_t i = 0; i < std::min(top, size); ++i) {
      for (size_t j = i + 1; j < size; ++j) {
        if (ranked[i] == ranked[j]) continue;
        std::swap(ranked[i], ranked[j]);
        double change = objective == "rank:pairwise"
                            ? 1
                            : std::abs(Measure(objective, ranked, size) - before) / ideal;
        std::swap(ranked[i], ranked[j]);
        const size_t better = order[ranked[i] > ranked[j] ? i : j];
        const size_t worse = order[ranked[i] > ranked[j] ? j : i];
        const double lead = scores[better] - scores[worse];
        if (normalised && scores[order.front()] != scores[order.back()])
          change /= std::abs(lead) + 0.01;
        const double wrong = 1 / (1 + std::exp(lead));
        pulls[better] -= wrong * change;
        pulls[worse] += wrong * change;
        for (const size_t row : {better, worse})
          curvatures[row] += 2 * wrong * (1 - wrong) * change;
        total += 2 * wrong * change;
      }
    }
    if (normalised && total > 0) weight *= std::log2(1 + total) / total;
    for (const double pull : pulls) gradients.push_back(pull * weight);
    for (const double curvature : curvatures) hessians.push_back(curvature * weight);
  }

  void AddAll(const Sample& sample) {
    const size_t queries = sample.groups.size() - 1;
    double mean = 0;
    for (size_t query = 0; query < queries; ++query) mean += sample.weights[sample.groups[query]];
    mean /= queries;
    for (size_t query = 0; query < queries; ++query) {
      const auto part = [&](const std::vector<float>& all) {
        return std::vector(all.begin() + sample.groups[query],
                           all.begin() + sample.groups[query + 1]);
      };
      Add(part(sample.labels), part(sample.margins), part(sample.weights)[0] / mean);
    }
  }
};

TEST_P(Ranking, TopPairsPullAsSwappingThemWouldChangeTheMeasure) {
  for (const std::string objective : {"rank:ndcg", "rank:map", "rank:pairwise"}) {
    for (const auto& [top, largest, normalised] :
         {std::tuple{32, 100, true}, {3, 1100, true}, {17, 513, false}}) {
      const Sample sample =
          RandomQueries({1, 2, 16, largest, 17, 33}, objective == "rank:map" ? 2 : 4);
      PlainLambdaRank plain{objective, static_cast<size_t>(top), normalised};
      plain.AddAll(sample);
      const std::string flag = normalised ? "true" : "false";
      const Parameters use{{"lambdarank_num_pair_per_sample", std::to_string(top)},
                           {"lambdarank_normalization", flag},
                           {"lambdarank_score_normalization", flag}};
      EXPECT_THAT(SampleOn(device(), sample).Differentiate(objective, use),
                  HasSlopes(plain.gradients, plain.hessians, 1e-4))
          << objective << " " << top;
    }
  }
}

TEST_P(Ranking, TheLinearGainOfALabelIsTheLabel) {
  const Sample grades = RandomQueries({20, 50}, 4);
  Sample gains = grades;
  for (float& label : gains.labels) label = std::exp2(label) - 1;
  EXPECT_EQ(
      SampleOn(device(), gains).Differentiate("rank:ndcg", {{"ndcg_exp_gain", "false"}}).gradients,
      SampleOn(device(), grades).Differentiate("rank:ndcg").gradients);
}

// With equal scores, a pair pulls by 1/2 and has a Hessian of 1/2. The rows of the first query have
// 3, 2, 2 and 3 rows to choose from, so the first meets the last 2/3 times a draw, and each other
// 5/6.
TEST_P(Ranking, SampledPairsAreDrawnEvenlyFromTheOtherLabels) {
  const SampleOn rows(
      device(),
      {.labels = {2, 1, 1, 0, 5, 5}, .margins = std::vector<float>(6), .groups = {0, 4, 6}});
  const Parameters use{{"lambdarank_pair_method", "mean"},
                       {"lambdarank_num_pair_per_sample", "10000"}};
  EXPECT_THAT(
      rows.Differentiate("rank:pairwise", use),
      HasSlopes({-7 / 6.0, 0, 0, 7 / 6.0, 0, 0}, {7 / 6.0, 5 / 6.0, 5 / 6.0, 7 / 6.0, 0, 0}, 0.02));
}

// Of two rows, each draws the other. Their swap changes NDCG by 1 - 1/log2(3), and MAP by a half.
TEST_P(Ranking, SampledPairsPullAsSwappingThemWouldChangeTheMeasure) {
  const SampleOn rows(device(), {.labels = {1, 0}, .margins = {0, 0}, .groups = {0, 2}});
  for (const auto& [name, change] :
       {std::pair{"rank:ndcg", 1 - 1 / std::log2(3)}, std::pair{"rank:map", 0.5}}) {
    EXPECT_THAT(rows.Differentiate(name, {{"lambdarank_pair_method", "mean"}}),
                HasSlopes({-change, change}, {change, change}))
        << name;
  }
}

TEST_P(Ranking, SampledPairsChangeWithTheSeedAndTheRound) {
  const SampleOn rows(device(), RandomQueries({50}, 3));
  const auto drawn = [&](const char* seed, int64_t rounds) {
    return rows
        .Differentiate("rank:ndcg", {{"lambdarank_pair_method", "mean"}, {"random_state", seed}},
                       rounds)
        .gradients;
  };
  EXPECT_EQ(drawn("1", 1), drawn("1", 1));
  EXPECT_NE(drawn("1", 1), drawn("2", 1));
  EXPECT_NE(drawn("1", 1), drawn("1", 2));
}

// The values are XGBoost 3.4.1's Hessians in the third round, with the margins held still.
TEST_P(Ranking, PositionBiasIsLearnedFromRoundToRound) {
  const SampleOn rows(device(), {.labels = {0, 2, 1, 0, 3, 1, 0, 1},
                                 .margins = {0.3, -0.4, 1.2, 2, 0.1, 4, 0.5, 0.2},
                                 .groups = {0, 5, 8}});
  const Parameters use{{"lambdarank_unbiased", "true"},
                       {"lambdarank_num_pair_per_sample", "4"},
                       {"lambdarank_normalization", "false"}};
  EXPECT_THAT(rows.Differentiate("rank:pairwise", use, 3).hessians,
              CloseTo({3.11274, 2.069308, 1.585721, 0.7913, 3.735, 0.013699, 0.642433, 0.628734}));
}

TEST_P(Ranking, NeedsGroupsThatEachHaveOneWeight) {
  Sample sample{.labels = {0, 1, 0, 1}, .margins = {0, 0, 0, 0}, .weights = {1, 1, 2, 3}};
  EXPECT_THAT([&] { SampleOn(device(), sample).Start("rank:ndcg"); }, FailsWith("--qid"));
  sample.groups = {0, 2, 4};
  EXPECT_THAT([&] { SampleOn(device(), sample).Start("rank:ndcg"); },
              FailsWith("weight of row 3 is 3", "weigh 2"));
}

TEST_P(Ranking, GivesTheBitsOfOneCpuThread) {
  for (const Sample& sample :
       {RandomQueries(std::vector<int64_t>(400, 45), 2), RandomQueries({5, 17'000, 900}, 2)}) {
    for (const char* method : {"topk", "mean"}) {
      for (const auto& [name, unbiased] :
           {std::pair{"rank:ndcg", "false"}, {"rank:map", "false"}, {"rank:pairwise", "true"}}) {
        ExpectTheSlopesOfOneCpuThread(
            device(), sample, name,
            {{"lambdarank_pair_method", method}, {"lambdarank_unbiased", unbiased}});
      }
    }
  }
}

}  // namespace
}  // namespace graft::test
