#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "graft/scorer.h"
#include "sdk/sample.h"
#include "support/devices.h"

namespace graft::test {
namespace {

class Auc : public DeviceTest {
 protected:
  static double Of(const Sample& sample) { return SampleOn(device(), sample).Evaluate("auc"); }
};
GRAFT_ON_EACH_DEVICE(Auc);

// Walks up the distinct margins, and pairs the positives at each with the negatives so far.
double PlainAuc(const Sample& sample) {
  struct Level {
    double positive = 0;
    double negative = 0;
  };
  std::map<float, Level> levels;
  for (int64_t row = 0; row < sample.rows(); ++row) {
    Level& level = levels[sample.margins[row]];
    (sample.labels[row] == 1 ? level.positive : level.negative) += sample.weights[row];
  }
  Level below;
  double pairs = 0;
  for (const auto& [margin, level] : levels) {
    pairs += level.positive * (below.negative + level.negative / 2);
    below = {below.positive + level.positive, below.negative + level.negative};
  }
  return pairs / (below.positive * below.negative);
}

TEST_P(Auc, IsTheShareOfPairsInOrderWithATieCountingHalf) {
  EXPECT_EQ(Of({{0, 1}, {-2, -1}}), 1);
  EXPECT_EQ(Of({{1, 0}, {-1, 1}}), 0);
  EXPECT_EQ(Of({{0, 1}, {-0.0F, 0}}), 0.5);
  const Sample sample{.labels = {0, 1, 0, 1}, .margins = {1, 2, 2, 3}};
  EXPECT_EQ(Of(sample), 3.5 / 4);
  EXPECT_EQ(Of(sample.Weighted({1, 2, 3, 6})), (2 + 3 + 6 + 18) / 32.0);
}

TEST_P(Auc, DoesNotDependOnTheScaleOfEitherSidesWeights) {
  EXPECT_DOUBLE_EQ(Of({{0, 1, 0, 1}, {1, 2, 2, 3}, {1e-30F, 1e30F, 1e-30F, 1e30F}}), 3.5 / 4);
}

TEST_P(Auc, MatchesAPlainCountHoweverLongTheTiesRun) {
  for (const float step : {1e-6F, 0.01F, 7.0F, 1000.0F}) {
    Sample sample = RandomSample(1);
    sample.link = Link::kIdentity;
    for (int64_t row = 0; row < sample.rows(); ++row) {
      sample.margins[row] = std::round((sample.margins[row] + 3 * sample.labels[row]) / step);
    }
    EXPECT_NEAR(Of(sample), PlainAuc(sample), 1e-11) << step;
  }
}

TEST_P(Auc, IsNaNWhereAClassHasNoWeight) {
  EXPECT_TRUE(std::isnan(Of({{1, 1}, {1, 2}})));
  EXPECT_TRUE(std::isnan(Of({{0, 0}, {1, 2}})));
  EXPECT_TRUE(std::isnan(Of({{0, 1}, {1, 2}, {0, 1}})));
  EXPECT_TRUE(std::isnan(Of({{0, 1}, {1, 0, 0, 1, 0, 0}, {}, 1, Link::kSoftmax})));
}

TEST_P(Auc, ComesWithAWarningWhereItIsUndefined) {
  Model model;
  model.columns.resize(1);
  model.objective = "binary:logistic";
  model.link = Link::kLogistic;
  model.base_scores = {0.5};
  const float ones[] = {1, 1};
  RowInfo rows;
  rows.labels = {ones, 2};
  std::vector<std::string> warnings;
  const Host host{.log = [&](LogLevel level, std::string_view message) {
    if (level == LogLevel::kWarning) warnings.emplace_back(message);
  }};
  const Scorer scorer(model, {{"device", device()}, {"eval_metric", "auc"}}, host);
  EXPECT_TRUE(std::isnan(scorer.Evaluate(Dataset::Dense({ones, 2}, rows)).at(0).value));
  EXPECT_THAT(warnings, testing::Contains(testing::HasSubstr("auc is undefined")).Times(1));
}

// The values from here on are XGBoost 3.4.1's.
const std::vector<float> kWeights{1, 2, 0.5, 4, 0.5, 3};

TEST_P(Auc, PutsARowWithAFractionalLabelOnBothSides) {
  const Sample sample{{0, 1, 0.25, 0, 0.5, 1}, {-1, 2, 0, 0, 0.5, -3}, {}, 1, Link::kLogistic};
  EXPECT_NEAR(Of(sample), 0.583916083916, 1e-12);
  EXPECT_NEAR(Of(sample.Weighted(kWeights)), 0.430749354005, 1e-12);
}

TEST_P(Auc, AveragesTargetsEqually) {
  const Sample sample{.labels = {0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 1, 0},
                      .margins = {1, 0, 0.5, -1, 2, 0, 0, 2, 0, 1, 2, -1},
                      .targets = 2,
                      .link = Link::kLogistic};
  EXPECT_NEAR(Of(sample), 0.777777777778, 1e-12);
  EXPECT_NEAR(Of(sample.Weighted(kWeights)), 0.804464285714, 1e-12);
}

TEST_P(Auc, HoldsEachClassAgainstTheRestAndAveragesByTheirWeight) {
  const Sample sample{.labels = {0, 1, 2, 2, 1, 0},
                      .margins = {1, 0, 0.5, -1, 2, 0, 0, 2, 0, 1, 2, -1, -1, 1, 0, 3, 1, 0.25},
                      .link = Link::kSoftmax};
  EXPECT_NEAR(Of(sample), 0.875, 1e-12);
  EXPECT_NEAR(Of(sample.Weighted(kWeights)), 0.940059940060, 1e-12);
}

}  // namespace
}  // namespace graft::test
