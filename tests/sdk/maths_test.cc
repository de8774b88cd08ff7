#include "graft/sdk/maths.h"

#include <cmath>
#include <limits>
#include <random>

#include "sdk/probes.h"
#include "sdk/sample.h"
#include "support/devices.h"

namespace graft::test {
namespace {

template <class T>
class Maths : public testing::Test {};
using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(Maths, Precisions);

template <class T>
long double UlpsFrom(long double exact, T value) {
  const T size = std::abs(static_cast<T>(exact));
  return std::abs(value - exact) / (std::nextafter(size, ieee::Format<T>::kInfinity) - size);
}

TYPED_TEST(Maths, ExpIsWithinTwoUlpsFromTheLeastResultToTheLargest) {
  using Limits = std::numeric_limits<TypeParam>;
  std::mt19937_64 random(1);
  std::uniform_real_distribution<TypeParam> range(std::log(Limits::denorm_min()),
                                                  std::log(Limits::max() / 1.01));
  for (int i = 0; i < 200'000; ++i) {
    const TypeParam x = std::ldexp(range(random), i % 2 == 0 ? 0 : -(i % 40));
    ASSERT_LT(UlpsFrom(std::exp(static_cast<long double>(x)), Exp(x)), 2) << x;
  }
}

TYPED_TEST(Maths, LogIsWithinTwoUlpsFromTheLeastNumberToTheLargest) {
  using Limits = std::numeric_limits<TypeParam>;
  std::mt19937_64 random(2);
  std::uniform_real_distribution<TypeParam> fraction(0.5, 1);
  std::uniform_int_distribution exponent(Limits::min_exponent - Limits::digits + 1,
                                         Limits::max_exponent);
  for (int i = 0; i < 200'000; ++i) {
    const TypeParam x = std::ldexp(fraction(random), i % 3 == 2 ? exponent(random) : i % 3);
    ASSERT_LT(UlpsFrom(std::log(static_cast<long double>(x)), Log(x)), 2) << x;
  }
}

TYPED_TEST(Maths, TheEdgesOfTheRangeGiveWhatTheStandardLibraryGives) {
  using T = TypeParam;
  constexpr T kInfinity = ieee::Format<T>::kInfinity;
  for (const T x : {T{0}, T{-0.0}, T{1000}, T{-1000}, kInfinity, -kInfinity}) {
    EXPECT_EQ(Exp(x), std::exp(x)) << x;
  }
  for (const T x : {T{1}, T{0}, T{-0.0}, kInfinity}) EXPECT_EQ(Log(x), std::log(x)) << x;
  for (const T x : {T{-1}, -kInfinity, ieee::Format<T>::kNaN}) EXPECT_TRUE(std::isnan(Log(x))) << x;
  EXPECT_TRUE(std::isnan(Exp(ieee::Format<T>::kNaN)));
}

using MathsInAKernel = DeviceTest;
GRAFT_ON_EACH_DEVICE(MathsInAKernel);

// Zero, and floats of both signs from the subnormal to the largest.
Sample Sweep() {
  Sample sample;
  for (uint32_t bits = 0; bits < 0x7f800000; bits += 20'011) {
    sample.margins.push_back(BitCast<float>(bits));
    sample.margins.push_back(-BitCast<float>(bits));
  }
  sample.labels.resize(sample.margins.size());
  return sample;
}

template <class T, class Encode>
void ExpectTheBitsOfScalarCode(const std::string& device, const char* probe, Encode encode) {
  const Sample sample = Sweep();
  const auto [exps, logs] = SampleOn(device, sample, WithProbes()).Differentiate(probe);
  for (int64_t row = 0; row < sample.rows(); ++row) {
    const T x = sample.margins[row];
    ASSERT_EQ(exps[row], encode(Exp(x))) << x;
    if (x >= 0) {
      ASSERT_EQ(logs[row], encode(Log(x))) << x;
    }
  }
}

TEST_P(MathsInAKernel, FloatsHaveTheBitsThatScalarCodeGives) {
  ExpectTheBitsOfScalarCode<float>(device(), "float_maths", [](float x) { return x; });
}

TEST_P(MathsInAKernel, DoublesHaveTheBitsThatScalarCodeGives) {
  ExpectTheBitsOfScalarCode<double>(device(), "double_maths",
                                    [](double x) { return BitCast<uint64_t>(x) % (1 << 23); });
}

}  // namespace
}  // namespace graft::test
