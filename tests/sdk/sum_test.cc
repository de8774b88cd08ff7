#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "sdk/probes.h"
#include "sdk/sample.h"
#include "support/devices.h"

namespace graft::test {
namespace {

class OrderFreeSum : public DeviceTest {
 protected:
  static double Sum(const std::vector<float>& terms, float factor = 1, int threads = 0,
                    const std::string& on = device()) {
    const Sample sample{terms, std::vector(terms.size(), factor)};
    return SampleOn(on, sample, WithProbes(threads)).Evaluate("sum_of_products");
  }
};
GRAFT_ON_EACH_DEVICE(OrderFreeSum);

TEST_P(OrderFreeSum, IsZeroForNoTermsAndForZeros) {
  EXPECT_EQ(Sum({}), 0);
  EXPECT_EQ(Sum({0, -0.0F}), 0);
}

TEST_P(OrderFreeSum, KeepsSmallTermsBetweenLargeOnesThatCancel) {
  EXPECT_EQ(Sum({0x1p80F, 3, -0x1p80F, -0.25F}), 2.75);
}

TEST_P(OrderFreeSum, IsExactAtAnyScale) {
  EXPECT_EQ(Sum({0x1p-149F, 0x3p-149F}, 0x1p-149F), 0x1p-296);
  EXPECT_EQ(Sum({-0x1p127F, -0x1p127F, -0x1p127F}, 0x1p127F), -0x3p254);
}

TEST_P(OrderFreeSum, IsInfiniteOrNaNWhereItsTermsAre) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(Sum({1, kInfinity, 2}), kInfinity);
  EXPECT_EQ(Sum({1, -kInfinity, 2}), -kInfinity);
  EXPECT_TRUE(std::isnan(Sum({kInfinity, -kInfinity})));
  EXPECT_TRUE(std::isnan(Sum({1, std::nanf("")})));
}

TEST_P(OrderFreeSum, IsAccurateAndTheSameInAnyOrderOnAnyThreads) {
  std::mt19937 random(3);
  std::normal_distribution<float> normal;
  std::vector<float> terms(100'003);
  long double exact = 0;
  for (float& term : terms) {
    term = std::ldexp(normal(random), static_cast<int>(random() % 120) - 60);
    exact += static_cast<long double>(term) * 0.1F;
  }
  const double on_cpu = Sum(terms, 0.1F, 1, "cpu");
  EXPECT_NEAR(on_cpu / static_cast<double>(exact), 1, 1e-15);
  for (const int threads : {1, 2, 7}) {
    std::ranges::shuffle(terms, random);
    EXPECT_EQ(Sum(terms, 0.1F, threads), on_cpu);
  }
}

}  // namespace
}  // namespace graft::test
