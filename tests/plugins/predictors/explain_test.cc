// Predictor::Explain, against the definitions.
#include <cmath>
#include <numeric>
#include <span>
#include <thread>
#include <vector>

#include "plugins/predictors/rig.h"
#include "plugins/predictors/shapley.h"
#include "support/devices.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using enum Explained;

class Explanations : public DeviceTest {
 protected:
  static void ExpectDefinitions(const Sample& sample, Layout layout = Layout::kRowMajor) {
    const bool zeros = layout == Layout::kCsrWithZeros;
    const Rig rig(device(), sample, layout);
    std::vector<float> leaves;
    for (int64_t row = 0; row < sample.shape.rows; ++row) {
      for (const Tree& tree : sample.trees) leaves.push_back(sample.Leaf(tree, row, zeros));
    }
    EXPECT_EQ(rig.Explain(rig.page(), kLeaves), leaves);
    EXPECT_TRUE(Close(rig.Explain(rig.page(), kContributions), ShapleyValues(sample, zeros)));
    EXPECT_TRUE(Close(rig.Explain(rig.page(), kInteractions), ShapleyInteractions(sample, zeros)));
    EXPECT_TRUE(Close(rig.Explain(rig.page(), kContributions, /*approximate=*/true),
                      PathAttributions(sample, zeros)));
  }
  static void ExpectDefinitions(const Shape& shape) { ExpectDefinitions(Sample(shape)); }
};
GRAFT_ON_EACH_DEVICE(Explanations);

TEST_P(Explanations, MatchTheDefinitionsInEveryLayout) {
  const Sample sample({.rows = 70, .features = 5, .spacing = 3, .categorical = 2, .trees = 9});
  for (const Layout layout : {Layout::kRowMajor, Layout::kColumnMajor, Layout::kPadded,
                              Layout::kCsr, Layout::kCsrWithZeros}) {
    SCOPED_TRACE(static_cast<int>(layout));
    ExpectDefinitions(sample, layout);
  }
}

TEST_P(Explanations, AreExactForAnyNumberOfColumnsOnAPath) {
  for (int32_t features = 1; features <= 10; ++features) {
    SCOPED_TRACE(features);
    ExpectDefinitions({.rows = 5, .features = features, .trees = 4, .growth = Shape::kNewestLeaf});
  }
}

TEST_P(Explanations, StayAccurateWhenAPathRepeatsItsColumnsHundredsOfTimes) {
  ExpectDefinitions(
      {.rows = 40, .features = 4, .trees = 3, .leaves = 1500, .growth = Shape::kNewestLeaf});
}

// The tree gives 100 if every cell is high, so all columns are alike and share the credit equally.
TEST_P(Explanations, AreExactForAHundredColumnsOnAPath) {
  constexpr int32_t kDepth = 100;
  for (const float high : {0.01F, 0.5F, 0.99F}) {
    Sample sample({.rows = 1, .features = kDepth, .trees = 0});
    sample.base_scores = {0};
    sample.cells.assign(kDepth, 1.0F);
    Tree& tree = sample.trees.emplace_back();
    tree.AddLeaf(0, 1);
    for (int32_t column = 0; column < kDepth; ++column) {
      const int32_t node = 2 * column;
      tree.feature[node] = column;
      tree.left[node] = node + 1;
      tree.right[node] = node + 2;
      tree.AddLeaf(0, 1 - high);
      tree.AddLeaf(100, high);
    }
    const double mean = 100 * std::pow(high, kDepth);
    std::vector<double> expected(kDepth, (100 - mean) / kDepth);
    expected.push_back(mean);
    const Rig rig(device(), sample);
    EXPECT_TRUE(Close(rig.Explain(rig.page(), kContributions), expected)) << high;
  }
}

TEST_P(Explanations, CoverEachOutputOfScalarAndVectorLeaves) {
  ExpectDefinitions({.rows = 35, .features = 5, .trees = 4, .outputs = 6});
  ExpectDefinitions(
      {.rows = 35, .features = 5, .categorical = 1, .outputs = 3, .max_leaf_size = 3});
}

TEST_P(Explanations, AddUpOverThousandsOfSplits) {
  ExpectDefinitions({.rows = 33, .features = 4, .trees = 150, .leaves = 90, .outputs = 2});
}

TEST_P(Explanations, FollowCategoriesWithHugeCodes) {
  ExpectDefinitions({.rows = 40, .features = 4, .categorical = 3, .code_step = 800'000});
}

TEST_P(Explanations, TakeNodesOfNoCoverAsNeverReachedAndSuchSiblingsAsEqual) {
  for (const int32_t bare : {20, 90}) {
    ExpectDefinitions({.rows = 40, .features = 5, .trees = 9, .bare_leaves = bare});
  }
}

TEST_P(Explanations, KeepThePrunedTreesNodeNumbers) {
  Sample sample({.rows = 40, .features = 4, .trees = 2});
  for (Tree& tree : sample.trees) {
    for (std::vector pending = {tree.left[0]}; !pending.empty();) {
      const int32_t node = pending.back();
      pending.pop_back();
      if (node < 0 || tree.IsLeaf(node)) continue;
      pending.insert(pending.end(), {tree.left[node], tree.right[node]});
      tree.left[node] = tree.right[node] = -1;
    }
  }
  ExpectDefinitions(sample);
}

TEST_P(Explanations, AreAllBiasWithNoSplits) {
  ExpectDefinitions({.rows = 3, .features = 2, .trees = 0, .outputs = 2});
  ExpectDefinitions({.rows = 3, .features = 2, .leaves = 1, .outputs = 2, .bare_leaves = 100});
}

TEST_P(Explanations, PutApproximateInteractionsOnTheDiagonal) {
  const Sample sample({.rows = 40, .features = 20, .spacing = 2, .outputs = 2});
  const int64_t line = sample.shape.columns() + 1;
  const std::vector<double> values = PathAttributions(sample);
  std::vector<double> expected(values.size() * line);
  for (size_t i = 0; i < values.size(); ++i) expected[i * line + i % line] = values[i];
  const Rig rig(device(), sample);
  EXPECT_TRUE(Close(rig.Explain(rig.page(), kInteractions, /*approximate=*/true), expected));
}

std::vector<double> SumsOfRuns(std::span<const float> values, int64_t run) {
  std::vector<double> sums;
  for (; !values.empty(); values = values.subspan(run)) {
    sums.push_back(std::accumulate(values.begin(), values.begin() + run, 0.0));
  }
  return sums;
}

TEST_P(Explanations, OfManyColumnsAddUpToTheContributionsAndTheMargins) {
  const Sample sample({.rows = 1500, .features = 48, .categorical = 5, .trees = 60, .outputs = 2});
  const Rig rig(device(), sample);
  const std::vector<float> contributions = rig.Explain(rig.page(), kContributions);
  EXPECT_TRUE(Close(sample.NaiveMargins(), SumsOfRuns(contributions, 49)));
  EXPECT_TRUE(Close(contributions, SumsOfRuns(rig.Explain(rig.page(), kInteractions), 49)));
}

TEST_P(Explanations, HaveTheBitsThatTheCpuGivesForEachRowAloneFromAnyThread) {
  for (const Shape::Growth growth : {Shape::kLevelByLevel, Shape::kAnyLeaf, Shape::kNewestLeaf}) {
    const Sample sample({.rows = 200,
                         .categorical = 4,
                         .trees = 60,
                         .leaves = 100,
                         .growth = growth,
                         .outputs = 2});
    const Rig cpu("cpu", sample);
    const Rig rig(device(), sample, Layout::kCsr);
    const auto compare = [&](Explained kind, bool approximate) {
      const std::vector<float> batch = rig.Explain(rig.page(), kind, approximate);
      EXPECT_TRUE(SameBits(batch, cpu.Explain(cpu.page(), kind, approximate)));
      for (const int64_t row : {0, 77, 199}) {
        const std::vector<float> alone = cpu.Explain(cpu.Rows(row, 1), kind, approximate);
        EXPECT_TRUE(SameBits(std::span(batch).subspan(row * alone.size(), alone.size()), alone));
      }
    };
    const std::jthread values(compare, kContributions, false);
    const std::jthread paths(compare, kContributions, true);
    const std::jthread pairs(compare, kInteractions, false);
  }
}

TEST_P(Explanations, FollowTheForestThatWasLoadedLast) {
  Sample sample({.rows = 9, .features = 4});
  const Rig rig(device(), sample);
  rig.Explain(rig.page(), kContributions);
  sample.trees.resize(5);
  rig.predictor().Load(sample.forest());
  EXPECT_TRUE(Close(rig.Explain(rig.page(), kContributions), ShapleyValues(sample)));
}

TEST_P(Explanations, NeedCoversButForLeaves) {
  const Sample sample({.rows = 1, .trees = 1, .bare_leaves = 100});
  const Rig rig(device(), sample);
  EXPECT_THAT([&] { rig.Explain(rig.page(), kContributions); },
              FailsWith("sum_hessian", "refresh"));
  EXPECT_THAT(rig.Explain(rig.page(), kLeaves),
              testing::ElementsAre(sample.Leaf(sample.trees[0], 0)));
}

TEST_P(Explanations, AreRefusedRoomOfTheWrongShape) {
  const Rig rig(device(), Sample({.rows = 2}));
  const Buffer<float> out(rig.context(), 42);
  const auto explain = [&](int64_t columns) {
    rig.predictor().Explain(
        {rig.page(), View(out.data(), 2, 21, rig.context().device()), columns, kContributions});
  };
  EXPECT_THAT([&] { explain(21); }, FailsWith("2 x 21", "2 x 22"));
  EXPECT_THAT([&] { explain(20); }, FailsWith("reads column 20", "20 column(s)"));
}

}  // namespace
}  // namespace graft::test
