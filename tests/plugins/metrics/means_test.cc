#include <cmath>

#include "sdk/sample.h"
#include "support/devices.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using std::log;

class Metrics : public DeviceTest {
 protected:
  static double Score(const char* metric, const Sample& sample) {
    return SampleOn(device(), sample).Evaluate(metric);
  }
};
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

void ExpectTheBitsOfOneCpuThread(const std::string& device, const Sample& weighted,
                                 const std::vector<std::string>& metrics) {
  for (const Sample& sample : {weighted, weighted.Weighted({})}) {
    const SampleOn reference("cpu", sample, {.threads = 1});
    for (const int threads : {2, 7}) {
      const SampleOn rows(device, sample, {.threads = threads});
      for (const std::string& metric : metrics) {
        EXPECT_EQ(rows.Evaluate(metric), reference.Evaluate(metric)) << metric;
      }
    }
  }
}

TEST_P(Metrics, GiveTheBitsOfOneCpuThread) {
  ExpectTheBitsOfOneCpuThread(device(), RandomSample(1),
                              {"rmse", "mae", "logloss", "error", "auc"});
  ExpectTheBitsOfOneCpuThread(device(), RandomSample(4), {"mlogloss", "merror", "auc"});
}

}  // namespace
}  // namespace graft::test
