// grow_policy=symmetric: what it means, and that every backend agrees.
#include <set>
#include <tuple>

#include "support/errors.h"
#include "training/against_oracle.h"

namespace graft::test {
namespace {

using SymmetricTrees = OracleTest;
GRAFT_ON_EACH_DEVICE(SymmetricTrees);

const std::string kSymmetric = "grow_policy=symmetric ";

// The root splits on the first column. In one half the second then gains 100 and the third 64, and
// in the other half, 4 and 64.
const Table kHalves{{{0, 0, 0, 0, 1, 1, 1, 1}, {0, 0, 1, 1, 0, 0, 1, 1}, {0, 1, 0, 1, 0, 1, 0, 1}},
                    {{0, 8, 10, 18, 100, 108, 102, 110}}};

TEST_P(SymmetricTrees, TakeTheConditionThatGainsMostOverALevel) {
  EXPECT_THAT(Fit(kHalves, "max_depth=2"), AreNear({4, 4, 14, 14, 101, 109, 101, 109}));
  EXPECT_THAT(Fit(kHalves, kSymmetric + "max_depth=2"),
              AreNear({5, 13, 5, 13, 101, 109, 101, 109}));
}

TEST_P(SymmetricTrees, CountAndSplitOnlyTheLeavesThatGainGamma) {
  EXPECT_THAT(Fit(kHalves, kSymmetric + "max_depth=2 gamma=70"),
              AreNear({4, 4, 14, 14, 105, 105, 105, 105}));
}

TEST_P(SymmetricTrees, LetALeafThatOneConditionPassesByTakeALaterOne) {
  const Table stairs{{{1, 2, 3, 4}}, {{0, 2, 100, 110}}};
  EXPECT_THAT(Fit(stairs, kSymmetric + "max_depth=2"), AreNear({1, 1, 100, 110}));
  EXPECT_THAT(Fit(stairs, kSymmetric + "max_depth=3"), AreNear({0, 2, 100, 110}));
}

TEST_P(SymmetricTrees, HaveNoMoreConditionsThanLevels) {
  for (const Tree& tree :
       Train(Generate({.kinds = {{.count = 8}}}), kSymmetric + "max_depth=5", 3).trees) {
    std::set<std::tuple<int32_t, float>> conditions;
    for (int32_t node = 0; node < tree.nodes(); ++node) {
      if (!tree.IsLeaf(node)) conditions.emplace(tree.feature[node], tree.threshold[node]);
    }
    EXPECT_LE(conditions.size(), 5);
    EXPECT_GT(tree.nodes(), 21);
  }
}

TEST_P(SymmetricTrees, NeedALimitOnDepthAndAMethodWithHistograms) {
  const auto training = [&](const std::string& settings) {
    return [=, this] { Train(Grid(), kSymmetric + settings); };
  };
  EXPECT_THAT(training("max_depth=0"), FailsWith("max_depth from 1 to 16, not 0"));
  EXPECT_THAT(training("max_depth=17"), FailsWith("max_depth from 1 to 16, not 17"));
  EXPECT_THAT(training("tree_method=exact device=cpu max_depth=0"),
              FailsWith("exact", "symmetric", "use hist"));
}

TEST_P(SymmetricTrees, AreThePlainTrainersUnderEachLimit) {
  const Table table = Mixed(2000);
  Check(table, kSymmetric + "max_depth=8", {.forms = {{}, kCsr}, .rounds = 2, .least_nodes = 101});
  Check(table, kSymmetric + "max_leaves=11", {.rounds = 1, .least_nodes = 21});
  Check(table, kSymmetric + "max_leaves=1", {.rounds = 1, .least_nodes = 1});
  Check(table, kSymmetric + "gamma=8 alpha=2 min_child_weight=60 max_bin=700", {.rounds = 1});
  Check(table, kSymmetric + kSampled, {.forms = {kCsr}, .rounds = 2});
}

TEST_P(SymmetricTrees, AreThePlainTrainersUnderConstraintsAndWithVectorLeaves) {
  Check(Mixed(2000), kSymmetric + "monotone_constraints=1,-1,0,1,0,-1", {.rounds = 1});
  Check(Mixed(2000), kSymmetric + "interaction_constraints=[[0,1,3,6],[1,2,4,5]]", {.rounds = 1});
  Check(Mixed(2000, 0, 3), kSymmetric + "multi_strategy=multi_output_tree", {.rounds = 1});
}

TEST_P(SymmetricTrees, AreThePlainTrainersOnColumnsThatAreSparseBundledOrConstant) {
  const Table sparse = Generate({.rows = 600, .kinds = {{}, {.count = 200, .zeros = 0.97}}});
  Check(sparse, kSymmetric + "absent=zero min_child_weight=4",
        {.forms = {kCsrOfNonzeros}, .rounds = 1});
  Check(Exclusive(1000), kSymmetric, {.rounds = 1});
  Check({{{1, 1, 1, 1}}, {{1, 2, 3, 4}}}, kSymmetric, {.rounds = 1, .least_nodes = 1});
}

}  // namespace
}  // namespace graft::test
