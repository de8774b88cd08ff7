#include <numeric>
#include <random>

#include "sdk/probes.h"
#include "sdk/sample.h"
#include "support/devices.h"

namespace graft::test {
namespace {

using Reduction = DeviceTest;
GRAFT_ON_EACH_DEVICE(Reduction);

// Around a GPU's runs and tiles and a CPU's tasks, and more than a whole grid takes in one step.
constexpr int64_t kCounts[] = {0, 1, 32, 33, 769, 1'023, 1'024, 1'025, 16'385, 1'500'007};

Sample PositiveLabels(int64_t count) {
  std::minstd_rand random(count);
  Sample sample{std::vector<float>(count), {}};
  for (float& label : sample.labels) label = static_cast<float>(1 + random() % 1000);
  return sample;
}

TEST_P(Reduction, TakesEachItemOnce) {
  for (const int64_t count : kCounts) {
    const Sample sample = PositiveLabels(count);
    EXPECT_EQ(SampleOn(device(), sample, WithProbes()).Evaluate("total"),
              std::accumulate(sample.labels.begin(), sample.labels.end(), 0.0))
        << count;
  }
}

TEST_P(Reduction, KeepsTheOrderOfTheItemsWhenAsked) {
  for (const int64_t count : kCounts) {
    const Sample sample = PositiveLabels(count);
    uint32_t numeral = 0;
    for (const float digit : sample.labels) numeral = 3 * numeral + static_cast<uint32_t>(digit);
    EXPECT_EQ(SampleOn(device(), sample, WithProbes()).Evaluate("numeral"), numeral) << count;
  }
}

}  // namespace
}  // namespace graft::test
