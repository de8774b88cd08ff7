#include <cmath>

#include "plugins/objectives/slopes.h"
#include "support/devices.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::FloatEq;

auto Near(const std::vector<float>& values) {
  return testing::Pointwise(testing::FloatNear(1e-6F), values);
}

const float kLn3 = std::log(3.0F);  // the margin of a probability of 3/4

using SquaredError = DeviceTest;
GRAFT_ON_EACH_DEVICE(SquaredError);

const Sample kReal{.labels = {1, -2, 7}, .margins = {0.5, 1, 7}};

TEST_P(SquaredError, HasTheResidualAsItsGradientAndStartsAtTheMean) {
  const SampleOn rows(device(), kReal);
  for (const char* name : {"reg:squarederror", "reg:linear"}) {
    EXPECT_THAT(rows.Start(name), ElementsAre(2));
    EXPECT_THAT(rows.Differentiate(name).gradients, ElementsAre(-0.5, 3, 0));
    EXPECT_THAT(rows.Differentiate(name).hessians, ElementsAre(1, 1, 1));
  }
}

TEST_P(SquaredError, WeighsItsRows) {
  const SampleOn rows(device(), kReal.Weighted({2, 1.5, 0.5}));
  EXPECT_THAT(rows.Start("reg:squarederror"), ElementsAre(0.625));
  EXPECT_THAT(rows.Differentiate("reg:squarederror").gradients, ElementsAre(-1, 4.5, 0));
  EXPECT_THAT(rows.Differentiate("reg:squarederror").hessians, ElementsAre(2, 1.5, 0.5));
}

TEST_P(SquaredError, GivesEachTargetItsOwnStartAndGradients) {
  const SampleOn rows(
      device(),
      {.labels = {1, 5, 10, 50}, .margins = {2, 3, 4, 5}, .weights = {3, 1}, .targets = 2});
  EXPECT_THAT(rows.Start("reg:squarederror"), ElementsAre(2, 20));
  EXPECT_THAT(rows.Differentiate("reg:squarederror").gradients, ElementsAre(3, -2, -18, -45));
  EXPECT_THAT(rows.Differentiate("reg:squarederror").hessians, ElementsAre(3, 1, 3, 1));
}

TEST_P(SquaredError, StartsAtAMeanWhoseSumNoFloatHolds) {
  const SampleOn rows(device(), {{3e38F, 3e38F}, {0, 0}, {1e12F, 1e12F}});
  EXPECT_THAT(rows.Start("reg:squarederror"), ElementsAre(3e38F));
}

TEST_P(SquaredError, RefusesMoreOutputsThanTargets) {
  const SampleOn rows(device(), {.labels = {1}, .margins = {0, 0, 0}});
  EXPECT_THAT([&] { rows.Start("reg:squarederror"); }, FailsWith("1 label", "3 output"));
}

using Logistic = DeviceTest;
GRAFT_ON_EACH_DEVICE(Logistic);

const Sample kBinary{.labels = {1, 0, 0.5, 0}, .margins = {0, kLn3, -kLn3, 0}};

TEST_P(Logistic, HasTheDerivativesOfTheLogLossAndStartsAtTheMean) {
  const SampleOn rows(device(), kBinary);
  EXPECT_THAT(rows.Start("binary:logistic"), ElementsAre(0.375));
  const Slopes slopes = rows.Differentiate("binary:logistic");
  EXPECT_THAT(slopes.gradients, Near({-0.5, 0.75, -0.25, 0.5}));
  EXPECT_THAT(slopes.hessians, Near({0.25, 0.1875, 0.1875, 0.25}));
}

TEST_P(Logistic, WeighsItsRowsAndScalesThoseWhoseLabelIsOne) {
  const SampleOn rows(device(), kBinary.Weighted({1, 2, 4, 1}));
  EXPECT_THAT(rows.Start("binary:logistic"), ElementsAre(0.375));
  const Parameters scaled{{"scale_pos_weight", "3"}};
  EXPECT_THAT(rows.Start("binary:logistic", scaled), ElementsAre(0.5));
  const Slopes slopes = rows.Differentiate("binary:logistic", scaled);
  EXPECT_THAT(slopes.gradients, Near({-1.5, 1.5, -1, 0.5}));
  EXPECT_THAT(slopes.hessians, Near({0.75, 0.375, 0.75, 0.25}));
}

TEST_P(Logistic, StartsShortOfCertaintyOnATargetWithOneClass) {
  const SampleOn rows(device(), {.labels = {0, 0, 1, 1}, .margins = {0, 0, 0, 0}, .targets = 2});
  EXPECT_THAT(rows.Start("binary:logistic"), ElementsAre(1e-6F, 1 - 1e-6F));
}

TEST_P(Logistic, KeepsAPositiveHessianAtHugeMargins) {
  const Slopes slopes =
      SampleOn(device(), {{0, 1}, {1e30F, -1e30F}}).Differentiate("binary:logistic");
  EXPECT_THAT(slopes.gradients, ElementsAre(1, -1));
  EXPECT_THAT(slopes.hessians, ElementsAre(1e-16F, 1e-16F));
}

TEST_P(Logistic, NamesTheFirstRowWhoseLabelIsOutOfRange) {
  Sample sample = RandomSample(1);
  sample.labels[60'000] = -1;
  sample.labels[40'000] = 1.5;
  EXPECT_THAT([&] { SampleOn(device(), sample).Start("binary:logistic"); },
              FailsWith("row 40000 is 1.5", "from 0 to 1"));
  const SampleOn two(device(), {.labels = {0, 7, -3, 1}, .margins = {0, 0, 0, 0}, .targets = 2});
  EXPECT_THAT([&] { two.Start("binary:logistic"); }, FailsWith("row 0 is -3"));
}

TEST_P(Logistic, RefusesAScaleThatIsNegativeOrLeavesNoWeight) {
  const SampleOn rows(device(), {{1, 1}, {0, 0}});
  for (const char* scale : {"-1", "0"}) {
    const Parameters scaled{{"scale_pos_weight", scale}};
    EXPECT_THAT([&] { rows.Start("binary:logistic", scaled); }, FailsWith("scale_pos_weight"));
  }
}

using Multiclass = DeviceTest;
GRAFT_ON_EACH_DEVICE(Multiclass);

// The probabilities are 1/3 each, and 0.2, 0.6, 0.2.
const Sample kClasses{.labels = {2, 1}, .margins = {5, 0, 5, kLn3, 5, 0}};

TEST_P(Multiclass, HasProbabilityLessLabelAsItsGradientAndTwiceTheDiagonalAsItsHessian) {
  for (const char* name : {"multi:softprob", "multi:softmax"}) {
    const Slopes slopes = SampleOn(device(), kClasses).Differentiate(name);
    EXPECT_THAT(slopes.gradients, Near({1 / 3.0, 0.2, 1 / 3.0, -0.4, -2 / 3.0, 0.2}));
    EXPECT_THAT(slopes.hessians, Near({4 / 9.0, 0.32, 4 / 9.0, 0.48, 4 / 9.0, 0.32}));
  }
}

TEST_P(Multiclass, MatchesTheFormulaOnManyWeightedRows) {
  const Sample sample = RandomSample(5, 2'000);
  const Slopes slopes = SampleOn(device(), sample).Differentiate("multi:softprob");
  for (int64_t cell = 0; cell < std::ssize(sample.margins); ++cell) {
    const int64_t row = cell % sample.rows();
    const int64_t output = cell / sample.rows();
    double total = 0;
    for (int k = 0; k < 5; ++k) total += std::exp(double{sample.margins[k * sample.rows() + row]});
    const double p = std::exp(double{sample.margins[cell]}) / total;
    const int is_label = sample.labels[row] == static_cast<float>(output) ? 1 : 0;
    ASSERT_NEAR(slopes.gradients[cell] / sample.weights[row], p - is_label, 1e-6) << cell;
    ASSERT_NEAR(slopes.hessians[cell] / sample.weights[row], 2 * p * (1 - p), 1e-6) << cell;
  }
}

TEST_P(Multiclass, KeepsAPositiveHessianAtHugeMargins) {
  const Slopes slopes =
      SampleOn(device(), {{1}, {1e30F, -1e30F}, {2}}).Differentiate("multi:softprob");
  EXPECT_THAT(slopes.gradients, ElementsAre(2, -2));
  EXPECT_THAT(slopes.hessians, ElementsAre(1e-16F, 1e-16F));
}

// The values are XGBoost 3.4.1's base scores for these labels.
TEST_P(Multiclass, StartsAtTheCentredLogsOfTheClassesShares) {
  Sample sample{{0, 1, 2, 2, 2}, std::vector<float>(15)};
  EXPECT_THAT(SampleOn(device(), sample).Start("multi:softprob"),
              Near({-0.36620307, -0.36620307, 0.73240596}));
  EXPECT_THAT(SampleOn(device(), sample.Weighted({1, 2, 0.5, 4, 0.5})).Start("multi:softprob"),
              Near({-0.76752484, -0.07438171, 0.8419066}));
  sample.labels[1] = 0;
  EXPECT_THAT(SampleOn(device(), sample).Start("multi:softprob"),
              ElementsAre(FloatEq(4.164586), FloatEq(-8.734636), FloatEq(4.5700507)));
}

TEST_P(Multiclass, NamesTheRowWhoseLabelIsNoClass) {
  for (const char* label : {"-1", "1.5", "3", "1e+20"}) {
    const SampleOn rows(device(), {{0, std::stof(label)}, kClasses.margins});
    EXPECT_THAT([&] { rows.Start("multi:softprob"); },
                FailsWith(std::string("row 1 is ") + label, "from 0 to 2"));
  }
}

TEST_P(Multiclass, RefusesASingleOutput) {
  EXPECT_THAT([&] { SampleOn(device(), {{0}, {0}}).Start("multi:softprob"); },
              FailsWith("1 output", "binary:logistic"));
}

using EachObjective = DeviceTest;
GRAFT_ON_EACH_DEVICE(EachObjective);

TEST_P(EachObjective, GivesTheBitsOfOneCpuThread) {
  for (const auto& [name, outputs] :
       {std::pair{"reg:squarederror", 1}, {"binary:logistic", 1}, {"multi:softprob", 5}}) {
    ExpectTheSlopesOfOneCpuThread(device(), RandomSample(outputs), name);
  }
}

}  // namespace
}  // namespace graft::test
