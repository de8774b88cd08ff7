#include <gmock/gmock.h>

#include <cmath>

#include "sdk/probes.h"
#include "sdk/sample.h"
#include "support/devices.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::FloatEq;

using OneFunction = DeviceTest;
GRAFT_ON_EACH_DEVICE(OneFunction);

const Sample kTwoRows{.labels = {2, 10}, .margins = {1, 2}, .weights = {3, 1}};

TEST_P(OneFunction, MakesAnObjectiveThatAppliesTheWeightsAndStartsAtTheMean) {
  const SampleOn rows(device(), kTwoRows, WithProbes());
  EXPECT_THAT(rows.Start("float_maths"), ElementsAre(4));
  const Slopes slopes = rows.Differentiate("float_maths");
  EXPECT_THAT(slopes.gradients, ElementsAre(FloatEq(3 * std::exp(1.0F)), FloatEq(std::exp(2.0F))));
  EXPECT_THAT(slopes.hessians, ElementsAre(0, FloatEq(std::log(2.0F))));
}

TEST_P(OneFunction, MakesAMetricWhoseParametersReachTheDevice) {
  const SampleOn rows(device(), kTwoRows, WithProbes());
  EXPECT_EQ(rows.Evaluate("shifted"), 1.25);
  EXPECT_EQ(rows.Evaluate("shifted", {{"shift", "10"}}), 11.25);
}

}  // namespace
}  // namespace graft::test
