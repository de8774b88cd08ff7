// The losses beyond squared error that take a row at a time.
#include <cmath>

#include "plugins/objectives/slopes.h"
#include "support/devices.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using std::exp;
using std::log;
using testing::ElementsAre;

using Regression = DeviceTest;
GRAFT_ON_EACH_DEVICE(Regression);

const float kLn4 = log(4.0F);
// Under the exp link, the predictions are 4 and 1.
const Sample kAmounts{.labels = {2, 5}, .margins = {kLn4, 0}, .weights = {1, 2}};

TEST_P(Regression, PoissonHasTheHessianOfAMeanOneStepHigher) {
  const SampleOn rows(device(), kAmounts);
  EXPECT_THAT(rows.Start("count:poisson"), ElementsAre(4));
  EXPECT_THAT(rows.Differentiate("count:poisson"),
              HasSlopes({2, -8}, {4 * exp(0.7), 2 * exp(0.7)}));
  EXPECT_THAT(rows.Differentiate("count:poisson", {{"max_delta_step", "0"}}),
              HasSlopes({2, -8}, {4, 2}));
  EXPECT_GT(SampleOn(device(), {{0, 0}, {0, 0}}).Start("count:poisson")[0], 0);
}

TEST_P(Regression, GammaAndTweedieHaveTheDerivativesOfTheirLikelihoods) {
  const SampleOn rows(device(), kAmounts);
  const auto gamma = HasSlopes({0.5, -8}, {0.5, 10});
  EXPECT_THAT(rows.Differentiate("reg:gamma"), gamma);
  EXPECT_THAT(rows.Differentiate("reg:tweedie", {{"tweedie_variance_power", "2"}}), gamma);
  EXPECT_THAT(rows.Differentiate("reg:tweedie"), HasSlopes({1, -8}, {1.5, 6}));
}

TEST_P(Regression, SquaredLogErrorKeepsAPositiveHessian) {
  const Slopes slopes = SampleOn(device(), {{3, 0}, {1, 7}}).Differentiate("reg:squaredlogerror");
  EXPECT_THAT(slopes, HasSlopes({-log(2) / 2, log(8) / 8}, {(1 + log(2)) / 4, 1e-6}));
  EXPECT_GT(slopes.hessians[1], 0);
}

TEST_P(Regression, PseudoHuberPullsNoHarderThanItsSlope) {
  const SampleOn rows(device(), {{0, 3e38F}, {3, 0}});
  EXPECT_THAT(rows.Differentiate("reg:pseudohubererror", {{"huber_slope", "4"}}),
              HasSlopes({2.4, -4}, {0.512, 0}));
}

TEST_P(Regression, HingeLeavesARowThatIsPastTheMargin) {
  const SampleOn rows(device(), {{1, 1, 0, 0}, {0.5, 1, -0.5, -2}, {2, 1, 1, 1}});
  EXPECT_THAT(rows.Differentiate("binary:hinge"), HasSlopes({-2, 0, 1, 0}, {2, 0, 1, 0}));
  EXPECT_THAT(rows.Start("binary:hinge"), ElementsAre(1));
}

TEST_P(Regression, TheOtherLogisticLossesShareItsDerivatives) {
  const SampleOn rows(device(), {{1, 0.25}, {0, kLn4}});
  for (const char* name : {"reg:logistic", "binary:logitraw"}) {
    EXPECT_THAT(rows.Differentiate(name), HasSlopes({-0.5, 0.55}, {0.25, 0.16}));
  }
}

// With the values above, this settles each loss both with weights and without.
TEST_P(Regression, AWeightMultipliesItsRowsDerivatives) {
  const Sample plain{{1, 0}, {0.5, -0.25}};
  for (const char* name :
       {"reg:squaredlogerror", "reg:pseudohubererror", "reg:logistic", "binary:logitraw",
        "binary:hinge", "count:poisson", "reg:tweedie", "reg:gamma", "reg:expectileerror"}) {
    SCOPED_TRACE(name);
    Sample sample = plain;
    if (name == std::string_view("reg:gamma")) sample.labels[1] = 2;
    const Parameters level{{"expectile_alpha", "0.2"}};
    const auto [g, h] = SampleOn(device(), sample).Differentiate(name, level);
    EXPECT_THAT(SampleOn(device(), sample.Weighted({3, 0.5})).Differentiate(name, level),
                HasSlopes({3 * g[0], g[1] / 2}, {3 * h[0], h[1] / 2}));
  }
}

// The errors are 1, -16 and 0, whose roots have the weighted mean 2. So the scale is 4.
const Sample kKinked{.labels = {0, 16, 2}, .margins = {1, 0, 2}, .weights = {2, 2, 1}};

TEST_P(Regression, AbsoluteErrorIsSmoothedOverTheScaleOfTheErrors) {
  const double root = std::sqrt(17);
  EXPECT_THAT(SampleOn(device(), kKinked).Differentiate("reg:absoluteerror"),
              HasSlopes({8 / root, -32 / root, 0}, {8 / root, 2 / root, 1}));
}

TEST_P(Regression, AQuantilePullsByItsLevelAtTheScaleOfTheErrors) {
  const double tanh = std::tanh(6.25);
  EXPECT_THAT(
      SampleOn(device(), kKinked).Differentiate("reg:quantileerror", {{"quantile_alpha", "0.25"}}),
      HasSlopes({4 * (tanh + 0.5), -2, 1}, {4 * tanh, 0.25, 12.5}));
}

TEST_P(Regression, APerfectFitLeavesTheKinkedLossesStill) {
  const SampleOn rows(device(), {{3, 3}, {3, 3}});
  EXPECT_THAT(rows.Start("reg:absoluteerror"), ElementsAre(3));
  EXPECT_THAT(rows.Differentiate("reg:absoluteerror"), HasSlopes({0, 0}, {1, 1}));
  EXPECT_THAT(rows.Differentiate("reg:quantileerror", {{"quantile_alpha", "0.9"}}),
              HasSlopes({0, 0}, {12.5, 12.5}));
}

// The predictions are 1 and 1 + ln 2, and the second moves at half the rate of its margin.
TEST_P(Regression, AnExpectilesMarginAnswersForTheLaterOnesToo) {
  const SampleOn rows(device(), {{1.5}, {1, 0}, {2}});
  const double upper = 0.1 * (log(2) - 0.5);
  EXPECT_THAT(rows.Differentiate("reg:expectileerror", {{"expectile_alpha", "0.2,0.9"}}),
              HasSlopes({2 * (upper - 0.1), upper}, {0.6, 0.05}));
}

// A Newton step from zero, which XGBoost takes, would land near 1,000.
TEST_P(Regression, PseudoHuberStartsAtTheMean) {
  EXPECT_THAT(SampleOn(device(), {{9, 10, 14}, {0, 0, 0}}).Start("reg:pseudohubererror"),
              CloseTo({11}));
}

// The values are XGBoost 3.4.1's base scores for these labels.
TEST_P(Regression, StartsWhereXgboostDoes) {
  struct Case {
    const char* name;
    Parameters parameters;
    std::vector<double> plain;
    std::vector<double> weighted;
  };
  const Case kCases[] = {{"reg:squaredlogerror", {}, {0.5920444}, {0.61754966}},
                         {"reg:absoluteerror", {}, {4.1884155}, {5.3938427}},
                         {"reg:tweedie", {}, {5.5833335}, {6.388889}},
                         {"reg:quantileerror",
                          {{"quantile_alpha", "0.1,0.3,0.62,0.9"}},
                          {0.5, 1.1, 4.36, 20},
                          {0.5, 1, 7, 20}},
                         {"reg:expectileerror",
                          {{"expectile_alpha", "0.2,0.9"}},
                          {2.9444444, 11.340908},
                          {3.4222221, 10.344444}}};
  for (const auto& [name, parameters, plain, weighted] : kCases) {
    const Sample sample{{0.5, 1, 2, 7, 3, 20}, std::vector<float>(6 * plain.size())};
    EXPECT_THAT(SampleOn(device(), sample).Start(name, parameters), CloseTo(plain)) << name;
    EXPECT_THAT(SampleOn(device(), sample.Weighted({1, 2, 0.5, 3, 1, 1.5})).Start(name, parameters),
                CloseTo(weighted))
        << name;
  }
}

TEST_P(Regression, TheParametersDecideTheOutputsAndTheMetric) {
  const Runtime runtime(device());
  const auto shape = [&](const char* name, const Parameters& parameters) {
    return runtime.MakeObjective(name, parameters)->Describe();
  };
  EXPECT_EQ(shape("reg:quantileerror", {{"quantile_alpha", "0.1,0.5,0.9"}}).outputs, 3);
  EXPECT_EQ(shape("reg:tweedie", {{"tweedie_variance_power", "1.2"}}).default_metric,
            "tweedie-nloglik@1.2");
  EXPECT_EQ(shape("rank:map", {}).default_metric, "map@32");
  EXPECT_THAT([&] { shape("reg:quantileerror", {}); }, FailsWith("quantile_alpha is needed"));
  const Parameters falling{{"expectile_alpha", "0.9,0.1"}};
  EXPECT_THAT([&] { shape("reg:expectileerror", falling); }, FailsWith("rising order"));
}

TEST_P(Regression, ALabelOutsideTheDomainIsNamedByItsRowInTheUsersData) {
  for (const auto& [name, label] : {std::pair{"reg:gamma", "0"},
                                    {"reg:tweedie", "-1"},
                                    {"count:poisson", "-0.5"},
                                    {"reg:squaredlogerror", "-1"},
                                    {"reg:logistic", "2"},
                                    {"binary:hinge", "-1"},
                                    {"survival:aft", "0"},
                                    {"rank:ndcg", "32"},
                                    {"rank:ndcg", "1.5"},
                                    {"rank:map", "2"}}) {
    const SampleOn rows(
        device(),
        {.labels = {1, std::stof(label)}, .margins = {0, 0}, .groups = {0, 2}, .origins = {9, 4}});
    EXPECT_THAT([&] { rows.Start(name); }, FailsWith(std::string("row 4 is ") + label)) << name;
  }
}

TEST_P(Regression, BoundsDoNotStandInForLabels) {
  const SampleOn rows(device(), {.labels = {}, .margins = {0}, .bounds = {1, 2}, .groups = {0, 1}});
  for (const char* name : {"reg:squarederror", "reg:absoluteerror", "survival:cox", "rank:ndcg"}) {
    EXPECT_THAT([&] { rows.Start(name); }, FailsWith("needs labels", "survival:aft")) << name;
  }
}

TEST_P(Regression, GivesTheBitsOfOneCpuThread) {
  Sample sample = RandomSample(3);
  for (float& label : sample.labels) label += 0.5F;
  ExpectTheSlopesOfOneCpuThread(device(), sample, "reg:quantileerror",
                                {{"quantile_alpha", "0.1,0.5,0.9"}});
  ExpectTheSlopesOfOneCpuThread(device(), sample, "reg:expectileerror",
                                {{"expectile_alpha", "0.1,0.5,0.9"}});
  sample.margins.resize(sample.labels.size());
  for (const char* name : {"reg:squaredlogerror", "reg:pseudohubererror", "reg:absoluteerror",
                           "reg:gamma", "reg:tweedie", "count:poisson"}) {
    ExpectTheSlopesOfOneCpuThread(device(), sample, name);
  }
  ExpectTheSlopesOfOneCpuThread(device(), RandomSample(1), "binary:hinge");
}

}  // namespace
}  // namespace graft::test
