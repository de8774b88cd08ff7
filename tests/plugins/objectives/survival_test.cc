#include <cmath>
#include <numbers>

#include "plugins/objectives/slopes.h"
#include "support/devices.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using Survival = DeviceTest;
GRAFT_ON_EACH_DEVICE(Survival);

Sample TiedTimes(int64_t rows) {
  Sample sample = RandomSample(1, rows);
  for (int64_t row = 0; row < rows; ++row) {
    sample.labels[row] = (2 * sample.labels[row] - 1) * static_cast<float>(1 + row % 50);
  }
  return sample;
}

TEST_P(Survival, CoxSharesEachEventAmongAllThenAtRisk) {
  const Sample sample = TiedTimes(1200);
  std::vector<double> gradients(sample.rows());
  std::vector<double> hessians(sample.rows());
  for (int64_t event = 0; event < sample.rows(); ++event) {
    if (sample.labels[event] < 0) continue;
    const auto hazard = [&](int64_t row) {
      const bool at_risk = std::abs(sample.labels[row]) >= sample.labels[event];
      return at_risk ? sample.weights[row] * std::exp(double{sample.margins[row]}) : 0;
    };
    double risk = 0;
    for (int64_t row = 0; row < sample.rows(); ++row) risk += hazard(row);
    for (int64_t row = 0; row < sample.rows(); ++row) {
      const double share = hazard(row) / risk;
      gradients[row] += sample.weights[event] * (share - (row == event ? 1 : 0));
      hessians[row] += sample.weights[event] * share * (1 - share);
    }
  }
  EXPECT_THAT(SampleOn(device(), sample).Differentiate("survival:cox"),
              HasSlopes(gradients, hessians));
}

// The first event is all but certain to be the second row's, and each later one its own row's.
TEST_P(Survival, CoxStaysFiniteAtMarginsFarOut) {
  EXPECT_THAT(SampleOn(device(), {{1, 2, 3}, {0, 1e4, -1e4}}).Differentiate("survival:cox"),
              HasSlopes({-1, 1, 0}, {0, 0, 0}));
}

// An exact time, one with no end, one with no start, and three intervals.
const Sample kCensored{.labels = {},
                       .margins = {0.3, -0.4, 1.2, 2, -4, 6},
                       .weights = {1, 2, 3, 1, 1, 1},
                       .bounds = {1, 2, 0, 3, 0.5, 1, 1, INFINITY, 4, 6, 2, 2}};

// Of the chance of each interval, by the library's maths. An exact time is a narrow one.
long double AftLoss(const std::string& noise, long double margin, long double lower,
                    long double upper) {
  const auto above = [&](long double time) {
    const long double z = (std::log(time) - margin) / 1.25L;
    if (noise == "normal") return std::erfc(z / std::numbers::sqrt2) / 2;
    return noise == "logistic" ? 1 / (1 + std::exp(z)) : std::exp(-std::exp(z));
  };
  if (lower == upper) return -std::log(above(lower * 0.9999L) - above(upper * 1.0001L));
  return -std::log(above(lower) - above(upper));
}

TEST_P(Survival, AftHasTheDerivativesOfEachKindOfCensoring) {
  for (const std::string noise : {"normal", "logistic", "extreme"}) {
    std::vector<double> gradients;
    std::vector<double> hessians;
    for (int64_t row = 0; row < kCensored.rows(); ++row) {
      constexpr long double kStep = 1e-3;
      const auto loss = [&](long double moved) {
        return static_cast<double>(kCensored.weights[row] *
                                   AftLoss(noise, kCensored.margins[row] + moved,
                                           kCensored.bounds[row],
                                           kCensored.bounds[kCensored.rows() + row]));
      };
      gradients.push_back(static_cast<double>((loss(kStep) - loss(-kStep)) / (2 * kStep)));
      hessians.push_back(
          static_cast<double>((loss(kStep) - 2 * loss(0) + loss(-kStep)) / (kStep * kStep)));
    }
    const Parameters use{{"aft_loss_distribution", noise}, {"aft_loss_distribution_scale", "1.25"}};
    EXPECT_THAT(SampleOn(device(), kCensored).Differentiate("survival:aft", use),
                HasSlopes(gradients, hessians))
        << noise;
  }
}

TEST_P(Survival, AftPullsAHopelessRowBackWithALimitedForce) {
  const SampleOn rows(device(), {.labels = {},
                                 .margins = {1e4, -1e4, -1e4, 1e4},
                                 .bounds = {1, 1, 2, 2, 3, 3, INFINITY, INFINITY}});
  EXPECT_THAT(rows.Differentiate("survival:aft"), HasSlopes({15, -15, -15, 0}, {1, 1, 1, 0}));
  EXPECT_THAT(rows.Differentiate("survival:aft", {{"aft_loss_distribution", "extreme"}}),
              HasSlopes({1, -15, -15, 0}, {0, 15, 15, 0}));
}

TEST_P(Survival, AftTakesLabelsAsExactTimes) {
  EXPECT_THAT(SampleOn(device(), {{1, 4}, {2, 0}}).Differentiate("survival:aft"),
              HasSlopes({2, -std::log(4)}, {1, 1}));
}

TEST_P(Survival, AftNamesTheRowWhoseIntervalHoldsNoTime) {
  for (const auto& [lower, upper] :
       {std::pair{3.0F, 2.0F}, {-1, 2}, {0, 0}, {INFINITY, INFINITY}}) {
    const SampleOn rows(device(),
                        {.labels = {}, .margins = {0, 0}, .bounds = {1, lower, 1, upper}});
    EXPECT_THAT([&] { rows.Start("survival:aft"); }, FailsWith("interval of row 1"));
  }
}

TEST_P(Survival, GivesTheBitsOfOneCpuThread) {
  Sample sample = TiedTimes(40'001);
  ExpectTheSlopesOfOneCpuThread(device(), sample, "survival:cox");
  for (const float time : sample.labels)
    sample.bounds.push_back(std::abs(time) - (time < -40 ? 0.5F : 0));
  for (const float time : sample.labels) sample.bounds.push_back(time > 0 ? time : -2 * time);
  for (const char* noise : {"normal", "logistic", "extreme"}) {
    ExpectTheSlopesOfOneCpuThread(device(), sample, "survival:aft",
                                  {{"aft_loss_distribution", noise}});
  }
}

}  // namespace
}  // namespace graft::test
