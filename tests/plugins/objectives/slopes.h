// Expectations of an objective's results.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "sdk/sample.h"

namespace graft::test {

// Relative or absolute.
inline testing::Matcher<const std::vector<float>&> CloseTo(const std::vector<double>& values,
                                                           double tolerance = 1e-5) {
  std::vector<testing::Matcher<float>> each;
  each.reserve(values.size());
  for (const double value : values) {
    each.emplace_back(testing::FloatNear(
        static_cast<float>(value), static_cast<float>(tolerance * std::max(1.0, std::abs(value)))));
  }
  return testing::ElementsAreArray(each);
}

inline testing::Matcher<const Slopes&> HasSlopes(const std::vector<double>& gradients,
                                                 const std::vector<double>& hessians,
                                                 double tolerance = 1e-5) {
  return testing::AllOf(
      testing::Field("gradients", &Slopes::gradients, CloseTo(gradients, tolerance)),
      testing::Field("hessians", &Slopes::hessians, CloseTo(hessians, tolerance)));
}

// With the sample's weights and without, in the second round.
inline void ExpectTheSlopesOfOneCpuThread(const std::string& device, const Sample& weighted,
                                          const std::string& name,
                                          const Parameters& parameters = {}) {
  for (const Sample& sample : {weighted, weighted.Weighted({})}) {
    const SampleOn reference("cpu", sample, {.threads = 1});
    const SampleOn rows(device, sample, {.threads = 7});
    const Slopes expected = reference.Differentiate(name, parameters, 2);
    const Slopes slopes = rows.Differentiate(name, parameters, 2);
    EXPECT_EQ(Bits(rows.Start(name, parameters)), Bits(reference.Start(name, parameters))) << name;
    EXPECT_EQ(Bits(slopes.gradients), Bits(expected.gradients)) << name;
    EXPECT_EQ(Bits(slopes.hessians), Bits(expected.hessians)) << name;
  }
}

}  // namespace graft::test
