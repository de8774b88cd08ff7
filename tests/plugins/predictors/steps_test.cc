// The predictor's results are in shapes_test.cc. This holds it to the fewest steps.
#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "cpu/predict_steps.h"

namespace graft::cpu {
namespace {

// How many single and double steps a tree takes that fills so many levels.
std::pair<int, int> StepsOfFullTree(int levels) {
  std::vector<PlaneNode> nodes((2 << levels) - 1);
  for (size_t place = 0; place < nodes.size() / 2; ++place) {
    nodes[place] = {{.jump = static_cast<uint32_t>(place + 1), .rank = 0}};
  }
  std::pair<int, int> steps;
  for (const StepTree::Run& run : MakeSteps(nodes).runs) {
    steps.first += run.single_steps.size();
    steps.second += run.double_steps.size();
  }
  return steps;
}

TEST(PredictorSteps, TakeTwoLevelsAtOnceFromTheLeavesUp) {
  EXPECT_EQ(StepsOfFullTree(8), std::pair(0, 1 + 4 + 16 + 64));
  EXPECT_EQ(StepsOfFullTree(7), std::pair(1, 2 + 8 + 32));
}

}  // namespace
}  // namespace graft::cpu
