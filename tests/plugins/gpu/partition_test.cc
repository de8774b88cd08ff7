#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "sdk/sample.h"
#include "support/devices.h"
#include "support/files.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

class GpuPartition : public DeviceTest {
 protected:
  // The rows in their final order, and the node of each.
  static Slopes Divide(const std::vector<float>& first, const std::vector<float>& second) {
    const Host host{.registry = std::make_shared<Registry>(
                        std::vector{BuildDirectory() / "tests" / "plugins" / "gpu"})};
    return SampleOn(device(), {first, second}, host).Differentiate("partition");
  }
};
GRAFT_ON_DEVICES(GpuPartition, "cuda", "hip");

TEST_P(GpuPartition, KeepsTheOrderOfTheRowsOfOneBlock) {
  const auto [rows, nodes] = Divide({1, 0, 1, 0, 1, 0, 1, 0, 1, 0}, {1, 1, 1, 1, 1, 0, 0, 0, 0, 0});
  EXPECT_THAT(rows, ElementsAre(1, 3, 5, 7, 9, 6, 8, 0, 2, 4));
  EXPECT_THAT(nodes, ElementsAre(1, 1, 1, 1, 1, 3, 3, 4, 4, 4));
}

TEST_P(GpuPartition, SendsAllRowsToOneSide) {
  const auto [rows, nodes] = Divide({1, 1, 1}, {0, 0, 0});
  EXPECT_THAT(rows, ElementsAre(0, 1, 2));
  EXPECT_THAT(nodes, ElementsAre(3, 3, 3));
}

TEST_P(GpuPartition, GivesEachNodeItsRowsAcrossManyBlocks) {
  constexpr int kRows = 3'000'001;
  const std::vector<float> first = RandomSample(1, kRows).labels;
  const std::vector<float> second(first.rbegin(), first.rend());
  std::vector<float> expected(kRows);
  std::iota(expected.begin(), expected.end(), 0.0F);
  std::ranges::stable_sort(expected, {},
                           [&](size_t row) { return first[row] * (1 + second[row]); });
  auto [rows, nodes] = Divide(first, second);
  for (const float node : {1, 3, 4}) {
    const auto own = std::ranges::equal_range(nodes, node);
    std::sort(rows.begin() + (own.begin() - nodes.begin()),
              rows.begin() + (own.end() - nodes.begin()));
  }
  EXPECT_TRUE(rows == expected);
}

}  // namespace
}  // namespace graft::test
