// What each parameter means, on cases small enough to work out on paper.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

using Parameter = TrainingTest;
GRAFT_ON_EACH_DEVICE(Parameter);

// It starts at 5. So the halves have gradients of 6 and -6, and Hessians of 2.
const Table kStep{{{1, 2, 3, 4}}, {{2, 2, 8, 8}}};
// The root splits it in halves. Splitting the left one gains 2, and the right one 50.
const Table kStairs{{{1, 2, 3, 4}}, {{0, 2, 100, 110}}};

Table Categories(const std::vector<float>& labels) {
  Table table{{{}}, {labels}, {}, {{.categorical = true}}};
  for (size_t code = 0; code < labels.size(); ++code) table.features[0].push_back(code);
  return table;
}

TEST_P(Parameter, DefaultsAreEtaOfThreeTenthsAndLambdaOfOne) {
  EXPECT_THAT(Predict(Train(kStep, ""), kStep), AreNear({4.4, 4.4, 5.6, 5.6}));
}

TEST_P(Parameter, EtaShrinksEachRoundsStep) {
  EXPECT_THAT(Fit(kStep, "eta=0.5"), AreNear({3.5, 3.5, 6.5, 6.5}));
  EXPECT_THAT(Predict(Train(kStep, "learning_rate=0.5 reg_lambda=0", 2), kStep),
              AreNear({2.75, 2.75, 7.25, 7.25}));
}

TEST_P(Parameter, LambdaAddsToTheHessian) {
  EXPECT_THAT(Fit(kStep, "lambda=4"), AreNear({4, 4, 6, 6}));
}

TEST_P(Parameter, AlphaComesOffTheGradient) {
  EXPECT_THAT(Fit(kStep, "alpha=2"), AreNear({3, 3, 7, 7}));
  EXPECT_EQ(Train(kStep, kFit + "alpha=6").trees[0].nodes(), 1);
}

TEST_P(Parameter, GammaIsTheLeastGainThatSplits) {
  EXPECT_THAT(Train(kStep, kFit + "gamma=36").trees[0].gain, ElementsAre(36, 0, 0));
  EXPECT_THAT(Fit(kStep, "gamma=36.001"), AreNear({5, 5, 5, 5}));
  EXPECT_THAT(Fit(kStairs, "gamma=3"), AreNear({1, 1, 100, 110}));
}

TEST_P(Parameter, MaxDeltaStepBoundsALeafBeforeEta) {
  EXPECT_THAT(Fit(kStep, "max_delta_step=2 eta=0.5"), AreNear({4, 4, 6, 6}));
  EXPECT_THAT(Fit(kStep, "max_delta_step=4"), AreNear({2, 2, 8, 8}));
  // A step of 2 on each side gains 2 * 6 * 2 - 2 * 2^2.
  EXPECT_THAT(Train(kStep, kFit + "max_delta_step=2").trees[0].gain, AreNear({32, 0, 0}));
}

TEST_P(Parameter, MinChildWeightIsTheLeastHessianOfAChild) {
  Table table{{{1, 2, 3, 4}}, {{0, 8, 8, 8}}};
  EXPECT_THAT(Fit(table, "min_child_weight=1"), AreNear({0, 8, 8, 8}));
  EXPECT_THAT(Fit(table, "min_child_weight=2"), AreNear({4, 4, 8, 8}));
  EXPECT_THAT(Fit(table, "min_child_weight=2.1"), AreNear({6, 6, 6, 6}));
  EXPECT_THAT(Fit(table, "min_child_weight=99 base_score=0"), AreNear({6, 6, 6, 6}));  // no child
  table.weights = {2, 1, 1, 1};
  EXPECT_THAT(Fit(table, "min_child_weight=2"), AreNear({0, 8, 8, 8}));
}

TEST_P(Parameter, MaxDepthCountsTheSplitsAboveALeaf) {
  EXPECT_THAT(Fit(kStairs, "max_depth=1"), AreNear({1, 1, 105, 105}));
  EXPECT_THAT(Fit(kStairs, "max_depth=2"), AreNear({0, 2, 100, 110}));
  const Table chain = Categories({1, 2, 3, 4, 5, 6, 7, 8, 9, 10});  // it splits off one at a time
  EXPECT_EQ(Train(chain, kFit + "max_cat_to_onehot=99").trees[0].nodes(), 13);
  EXPECT_EQ(Train(chain, kFit + "max_cat_to_onehot=99 max_depth=0").trees[0].nodes(), 19);
}

TEST_P(Parameter, MaxLeavesGoToTheFirstNodeOrToTheBest) {
  EXPECT_THAT(Fit(kStairs, "max_leaves=3"), AreNear({0, 2, 105, 105}));
  EXPECT_THAT(Fit(kStairs, "max_leaves=3 grow_policy=lossguide"), AreNear({1, 1, 100, 110}));
  EXPECT_THAT(Fit(kStairs, "max_leaves=1"), AreNear({53, 53, 53, 53}));
}

TEST_P(Parameter, MaxBinLimitsTheThresholds) {
  EXPECT_THAT(Fit(kStairs, "max_bin=2"), AreNear({1, 1, 105, 105}));
  EXPECT_THAT(Fit(kStairs, "max_bin=4"), AreNear({0, 2, 100, 110}));
}

TEST_P(Parameter, MaxCatToOnehotIsTheFewestCategoriesThatArePartitioned) {
  const Table table = Categories({0, 10, 2, 9});
  EXPECT_THAT(Fit(table, "max_depth=1 max_cat_to_onehot=4"), AreNear({1, 9.5, 1, 9.5}));
  EXPECT_THAT(Fit(table, "max_depth=1 max_cat_to_onehot=5"), AreNear({0, 7, 7, 7}));
}

TEST_P(Parameter, MaxCatThresholdIsOneMoreThanTheCategoriesThatGoRight) {
  const Table table = Categories({0, 12, 1, 11, 2, 7});
  EXPECT_THAT(Fit(table, "max_depth=1 max_cat_threshold=4"), AreNear({1, 10, 1, 10, 1, 10}));
  const Tree tree = Train(table, kFit + "max_depth=1 max_cat_threshold=3").trees[0];
  EXPECT_THAT(tree.categories, ElementsAre(1, 3));
  EXPECT_EQ(Train(table, kFit + "max_cat_threshold=1").trees[0].nodes(), 1);
}

TEST_P(Parameter, BaseScoreIsWhereEveryRowStarts) {
  EXPECT_THAT(Train(kStep, "").base_scores, ElementsAre(5));
  EXPECT_THAT(Fit(kStep, "base_score=0 eta=0.5"), AreNear({1, 1, 4, 4}));
  const Table two{{{1, 2}}, {{0, 1}, {1, 1}}};
  EXPECT_THAT(Fit(two, "base_score=[3,4] eta=0"), AreNear({3, 4, 3, 4}));
  EXPECT_THAT(Fit(two, "base_score=0.2 eta=0 objective=binary:logistic"),
              AreNear({0.2, 0.2, 0.2, 0.2}));
}

// At a probability of 1/2 the gradients add up to 1/2 - 3/2, and the Hessians to 1/4 + 3/4.
TEST_P(Parameter, ScalePosWeightMultipliesThePositiveRowsWeights) {
  const Table table{{{0, 0}}, {{0, 1}}};
  const Model model =
      Train(table, kFit + "objective=binary:logistic base_score=0.5 scale_pos_weight=3");
  EXPECT_THAT(Predict(model, table, Output::kMargin), AreNear({1, 1}));
}

// Row i has the label 2^i, so the root's sum spells out which rows are in it.
TEST_P(Parameter, SubsampleDrawsEachRowAfreshForEachTree) {
  Table table{{std::vector<float>(12)}, {{}}};
  for (int row = 0; row < 12; ++row) table.targets[0].push_back(1 << row);
  const Model model = Train(table, kFit + "subsample=0.25 base_score=0 eta=1e-20", 400);
  for (int row = 0; row < 12; ++row) {
    const auto times = std::ranges::count_if(model.trees, [&](const Tree& tree) {
      return (std::lround(tree.values[0] * 1e20 * tree.cover[0]) >> row & 1) == 1;
    });
    EXPECT_NEAR(times, 100, 35) << "row " << row;  // four standard deviations
  }
}

// The features that a tree splits on at each depth.
std::map<int, std::set<int32_t>> FeaturesByDepth(const Tree& tree) {
  std::map<int, std::set<int32_t>> features;
  std::vector<int> depths(tree.nodes());
  for (int32_t node = 0; node < tree.nodes(); ++node) {
    if (tree.IsLeaf(node)) continue;
    features[depths[node]].insert(tree.feature[node]);
    depths[tree.left[node]] = depths[tree.right[node]] = depths[node] + 1;
  }
  return features;
}

TEST_P(Parameter, EachColsampleTakesItsShareOfTheColumnsThatTheOneBeforeLeft) {
  const Table table = Generate({.rows = 2000, .kinds = {{.count = 10}}});
  // The most features that one level, one tree and the model use.
  const auto most = [&](const std::string& settings) {
    std::vector<size_t> counts(3);
    std::set<int32_t> in_model;
    for (const Tree& tree : Train(table, "max_bin=16 eta=0.05 " + settings, 60).trees) {
      std::set<int32_t> in_tree;
      for (const auto& [depth, features] : FeaturesByDepth(tree)) {
        counts[0] = std::max(counts[0], features.size());
        in_tree.insert(features.begin(), features.end());
      }
      counts[1] = std::max(counts[1], in_tree.size());
      in_model.merge(in_tree);
    }
    counts[2] = in_model.size();
    return counts;
  };
  EXPECT_THAT(most("colsample_bytree=0.39"), ElementsAre(3, 3, 10));
  EXPECT_THAT(most("colsample_bytree=0.7"), ElementsAre(7, 7, 10));
  EXPECT_THAT(most("colsample_bylevel=0.01"), ElementsAre(1, 6, 10));
  EXPECT_THAT(most("colsample_bytree=0.4 colsample_bylevel=0.5"), ElementsAre(2, 4, 10));
  EXPECT_THAT(most("colsample_bylevel=0.3 colsample_bynode=0.01"), ElementsAre(3, 10, 10));
}

TEST_P(Parameter, ColsampleBynodeOffersTheBestColumnToItsShareOfTheNodes) {
  const Table table{{{0, 0, 1, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}}, {{2, 2, 8, 8}}};
  const Model model = Train(table, "colsample_bynode=0.25 eta=0 max_depth=1", 400);
  const auto best = [](const Tree& tree) { return tree.feature[0] == 0; };
  EXPECT_NEAR(std::ranges::count_if(model.trees, best), 100, 35);
}

TEST_P(Parameter, SeedChangesWhatIsSampledAndNothingElse) {
  const auto trees = [&](const std::string& settings) { return Train(Grid(), settings, 4).trees; };
  EXPECT_TRUE(trees("seed=1") == trees("seed=2"));
  for (const std::string share :
       {"subsample=0.5", "colsample_bytree=0.5", "colsample_bylevel=0.5", "colsample_bynode=0.5"}) {
    EXPECT_TRUE(trees(share + " seed=1") == trees(share + " random_state=1")) << share;
    EXPECT_FALSE(trees(share + " seed=1") == trees(share + " seed=2")) << share;
  }
}

}  // namespace
}  // namespace graft::test
