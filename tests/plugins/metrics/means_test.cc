#include <cmath>
#include <numbers>

#include "plugins/metrics/scores.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using std::log;

using Metrics = MetricTest;
GRAFT_ON_EACH_DEVICE(Metrics);

const float kLn3 = log(3.0F);
const std::vector<float> kWeights{1, 2, 5};

// The errors are 3, -4 and 0.
const Sample kReal{.labels = {1, 2, 3}, .margins = {4, -2, 3}};
// The probabilities are 1/2, 3/4 and 1/4.
const Sample kBinary{.labels = {1, 1, 0.25}, .margins = {0, kLn3, -kLn3}, .link = Link::kLogistic};
// The probabilities are 1/3 each; 0.2, 0.6, 0.2; and 0.2, 0.2, 0.6.
const Sample kClasses{
    .labels = {0, 1, 0}, .margins = {5, 0, 0, 5, kLn3, 0, 5, 0, kLn3}, .link = Link::kSoftmax};

TEST_P(Metrics, RmseIsTheRootOfTheMeanSquaredError) {
  EXPECT_DOUBLE_EQ(Score("rmse", kReal), std::sqrt(25.0 / 3));
  EXPECT_DOUBLE_EQ(Score("rmse", kReal.Weighted(kWeights)), std::sqrt(41.0 / 8));
}

TEST_P(Metrics, MaeIsTheMeanAbsoluteError) {
  EXPECT_DOUBLE_EQ(Score("mae", kReal), 7.0 / 3);
  EXPECT_DOUBLE_EQ(Score("mae", kReal.Weighted(kWeights)), 11.0 / 8);
}

TEST_P(Metrics, ScoreThePredictionAndNotTheMargin) {
  EXPECT_NEAR(Score("mae", kBinary), (0.5 + 0.25 + 0) / 3, 1e-6);
}

TEST_P(Metrics, AverageOverTargets) {
  const Sample two{.labels = {0, 0, 1, 1}, .margins = {1, 2, 5, 9}, .targets = 2};
  EXPECT_DOUBLE_EQ(Score("mae", two), (1 + 2 + 4 + 8) / 4.0);
  EXPECT_DOUBLE_EQ(Score("rmse", two.Weighted({3, 1})), std::sqrt((3 + 4 + 48 + 64) / 8.0));
}

TEST_P(Metrics, LogLossIsTheMeanSurpriseAtTheLabel) {
  const double soft = 0.25 * log(0.25) + 0.75 * log(0.75);
  EXPECT_NEAR(Score("logloss", kBinary), -(log(0.5) + log(0.75) + soft) / 3, 1e-6);
  EXPECT_NEAR(Score("logloss", kBinary.Weighted(kWeights)),
              -(log(0.5) + 2 * log(0.75) + 5 * soft) / 8, 1e-6);
}

TEST_P(Metrics, MulticlassLogLossIsTheMeanSurpriseAtTheClass) {
  EXPECT_NEAR(Score("mlogloss", kClasses), -(log(1 / 3.0) + log(0.6) + log(0.2)) / 3, 1e-6);
  Sample weighted = kClasses.Weighted(kWeights);
  for (const Link link : {Link::kSoftmax, Link::kArgmax}) {
    weighted.link = link;
    EXPECT_NEAR(Score("mlogloss", weighted), -(log(1 / 3.0) + 2 * log(0.6) + 5 * log(0.2)) / 8,
                1e-6);
  }
}

TEST_P(Metrics, ACertainMistakeHasAFiniteLogLoss) {
  EXPECT_NEAR(Score("logloss", {{0, 1}, {1e4, -1e4}, {}, 1, Link::kLogistic}), -log(1e-16), 1e-5);
  EXPECT_NEAR(Score("mlogloss", {{1}, {1e4, -1e4}, {}, 1, Link::kSoftmax}), -log(1e-16), 1e-5);
}

TEST_P(Metrics, ErrorTakesOneHalfAsTheFirstClass) {
  EXPECT_DOUBLE_EQ(Score("error", kBinary), (1 + 0 + 0.25) / 3);
  EXPECT_DOUBLE_EQ(Score("error", kBinary.Weighted(kWeights)), (1 + 0 + 1.25) / 8);
}

TEST_P(Metrics, MulticlassErrorTakesTheLowestOfTiedClasses) {
  EXPECT_DOUBLE_EQ(Score("merror", kClasses), 1.0 / 3);
  EXPECT_DOUBLE_EQ(Score("merror", kClasses.Weighted(kWeights)), 5.0 / 8);
}

TEST_P(Metrics, AMetricForTheWrongKindOfModelNamesTheRightOne) {
  EXPECT_THAT([] { Score("logloss", kClasses); }, FailsWith("3 output", "mlogloss"));
  EXPECT_THAT([] { Score("merror", kBinary); }, FailsWith("1 output", "logloss and error"));
}

TEST_P(Metrics, NameTheRowWhoseLabelTheyCannotScore) {
  for (const char* metric : {"logloss", "error", "auc"}) {
    EXPECT_THAT([&] { Score(metric, kReal); }, FailsWith("row 1 is 2", "from 0 to 1"));
  }
  Sample stray = kClasses;
  stray.labels[2] = 3;
  for (const char* metric : {"mlogloss", "merror", "auc"}) {
    EXPECT_THAT([&] { Score(metric, stray); }, FailsWith("row 2 is 3", "from 0 to 2"));
  }
}

TEST_P(Metrics, ErrorTakesAThreshold) {
  EXPECT_DOUBLE_EQ(Score("error@0.2", kBinary), (0 + 0 + 0.75) / 3);
  EXPECT_DOUBLE_EQ(Score("error@0.8", kBinary), (1 + 1 + 0.25) / 3);
}

TEST_P(Metrics, MeasureRelativeAndRobustErrors) {
  const Sample weighted = kReal.Weighted(kWeights);
  EXPECT_DOUBLE_EQ(Score("mape", weighted), (3 + 2 * 2) / 8.0);
  EXPECT_DOUBLE_EQ(Score("mphe", weighted, {{"huber_slope", "4"}}),
                   (4 + 32 * (std::sqrt(2) - 1)) / 8);
  EXPECT_NEAR(Score("rmsle", {{0, 3}, {1, 3}, {1, 3}}), log(2) / 2, 1e-12);
}

TEST_P(Metrics, MeasureTheLikelihoodOfCountsAndAmounts) {
  const Sample amounts{{2, 5.5}, {4, 1}, {1, 2}};
  const auto mean = [](double first, double second) { return (first + 2 * second) / 3; };
  EXPECT_NEAR(Score("poisson-nloglik", amounts),
              mean(log(2) + 4 - 2 * log(4), std::lgamma(6.5) + 1), 1e-9);
  EXPECT_NEAR(Score("gamma-nloglik", amounts), mean(0.5 + log(4), 5.5), 1e-9);
  EXPECT_NEAR(Score("gamma-deviance", amounts), 2 * mean(log(2) - 0.5, 4.5 - log(5.5)), 1e-5);
  EXPECT_NEAR(Score("tweedie-nloglik@1.5", amounts), mean(4 + 2, 2 + 11), 1e-9);
  EXPECT_NEAR(Score("tweedie-nloglik@1", amounts), mean(4 - 2 * log(4), 1), 1e-9);
  EXPECT_THAT([] { Score("gamma-deviance", {{1, 0}, {1, 1}}); }, FailsWith("row 1 is 0"));
  EXPECT_THAT([&] { Score("tweedie-nloglik@3", amounts); }, FailsWith("from 1 to 2"));
}

// Once sorted, the errors are -1 and 2 in the first row, and 1 and 3 in the second.
TEST_P(Metrics, AverageAsymmetricLossesOverTheLevels) {
  const Sample two{{1, 0}, {3, 1, 0, 3}, {3, 1}, 1, Link::kSorted};
  EXPECT_DOUBLE_EQ(Score("quantile", two, {{"quantile_alpha", "0.25,0.5"}}),
                   (3 * (0.25 + 1) + 0.75 + 1.5) / 8);
  EXPECT_DOUBLE_EQ(Score("expectile", two, {{"expectile_alpha", "0.25,0.5"}}),
                   (3 * (0.25 + 2) + 0.75 + 4.5) / 8);
  const Parameters one{{"quantile_alpha", "0.5"}};
  EXPECT_THAT([&] { Score("quantile", two, one); }, FailsWith("2 output", "1 output"));
}

TEST_P(Metrics, CoxLossKeepsTiedAndCensoredRowsAtRisk) {
  const Sample times{{2, -2, 5, -1}, {0, kLn3, 0, 9}, {}, 1, Link::kExp};
  EXPECT_NEAR(Score("cox-nloglik", times), (log(5) + log(1)) / 2, 1e-6);
  EXPECT_NEAR(Score("cox-nloglik", {{1, 2}, {0, -1e4}}), 0, 1e-6);
  EXPECT_TRUE(std::isnan(Score("cox-nloglik", {{-1}, {0}})));
}

// Each predicts a time of 1.
TEST_P(Metrics, ScoreCensoredTimes) {
  const Sample times{
      .labels = {}, .margins = {0, 0, 0}, .weights = kWeights, .bounds = {1, 3, 0, 1, INFINITY, 4}};
  EXPECT_DOUBLE_EQ(Score("interval-regression-accuracy", times), 6.0 / 8);
  EXPECT_NEAR(Score("aft-nloglik", times, {{"aft_loss_distribution", "logistic"}}),
              -(log(0.25) + 2 * log(0.25) + 5 * log(0.8)) / 8, 1e-12);
  const auto above = [](double time) { return std::erfc(log(time) / 0.25 / std::sqrt(2)) / 2; };
  const double peak = 4 / std::sqrt(2 * std::numbers::pi);
  EXPECT_NEAR(Score("aft-nloglik", times, {{"aft_loss_distribution_scale", "0.25"}}),
              -(log(peak) + 2 * log(above(3)) + 5 * log(1 - above(4))) / 8, 1e-11);
}

// With the weighted values above, this settles each metric with no weights.
TEST_P(Metrics, TakeAWeightOfTwoAsARowThatComesTwice) {
  const Sample weighted{
      .labels = {2, 5.5}, .margins = {4, 1}, .weights = {1, 2}, .bounds = {2, 1, 3, 6}};
  const Sample repeated{
      .labels = {2, 5.5, 5.5}, .margins = {4, 1, 1}, .bounds = {2, 1, 1, 3, 6, 6}};
  const Parameters level{{"expectile_alpha", "0.2"}};
  for (const char* name :
       {"mape", "mphe", "rmsle", "poisson-nloglik", "gamma-nloglik", "gamma-deviance",
        "tweedie-nloglik@1.5", "expectile", "aft-nloglik", "interval-regression-accuracy"}) {
    EXPECT_NEAR(Score(name, repeated, level), Score(name, weighted, level), 1e-9) << name;
  }
}

TEST_P(Metrics, GiveTheBitsOfOneCpuThread) {
  ExpectTheBitsOfOneCpuThread(RandomSample(1), {"rmse", "mae", "logloss", "error", "auc"});
  ExpectTheBitsOfOneCpuThread(RandomSample(4), {"mlogloss", "merror", "auc"});
  Sample amounts = RandomSample(1);
  amounts.link = Link::kExp;
  amounts.labels = amounts.weights;
  ExpectTheBitsOfOneCpuThread(amounts,
                              {"rmsle", "mape", "mphe", "poisson-nloglik", "gamma-nloglik",
                               "gamma-deviance", "tweedie-nloglik@1.2", "quantile", "expectile",
                               "cox-nloglik", "aft-nloglik", "interval-regression-accuracy"},
                              {{"quantile_alpha", "0.3"}, {"expectile_alpha", "0.3"}});
}

}  // namespace
}  // namespace graft::test
