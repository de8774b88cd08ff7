// Vector leaves, forests, gradient-based sampling, approx, exact, refresh and prune.
#include <algorithm>
#include <cmath>
#include <set>

#include "graft/page_view.h"
#include "support/errors.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

using Methods = TrainingTest;
GRAFT_ON_EACH_DEVICE(Methods);

TEST_P(Methods, VectorLeavesTakeTheSplitThatGainsMostOverAllTargets) {
  // Each target alone would split elsewhere: after the first row, and after the third.
  const Table table{{{1, 2, 3, 4}}, {{0, 5, 8, 8}, {0, 0, 3, 8}}};
  const Model model = Train(table, kFit + "multi_strategy=multi_output_tree max_depth=1");
  ASSERT_EQ(model.trees.size(), 1U);
  EXPECT_THAT(Predict(model, table), AreNear({2.5, 0, 2.5, 0, 8, 5.5, 8, 5.5}));
  EXPECT_THAT(model.trees[0].gain, AreNear({2 * 5.5F * 5.5F, 0, 0}));
  EXPECT_THAT(model.trees[0].cover, ElementsAre(8, 4, 4));
}

TEST_P(Methods, VectorLeavesHoldTheMeanHessianToMinChildWeight) {
  const Table table{{{1, 2, 3, 4}}, {{0, 0, 8, 8}, {0, 0, 8, 8}}};
  EXPECT_EQ(Train(table, "multi_strategy=multi_output_tree min_child_weight=2").trees[0].nodes(),
            3);
  EXPECT_EQ(Train(table, "multi_strategy=multi_output_tree min_child_weight=2.1").trees[0].nodes(),
            1);
}

TEST_P(Methods, AForestAveragesTreesThatDifferInTheirSamples) {
  EXPECT_THAT(Fit(Grid(), "num_parallel_tree=4"), AreNear(Fit(Grid())));
  const Model model = Train(Mixed(500, 0, 2), "num_parallel_tree=3 subsample=0.5", 2);
  EXPECT_THAT(model.round_offsets, ElementsAre(0, 6, 12));
  EXPECT_EQ(model.trees[2].output, 0);
  EXPECT_EQ(model.trees[3].output, 1);
  EXPECT_NE(model.trees[0], model.trees[1]);
  EXPECT_NE(model.trees[1], model.trees[2]);
}

TEST_P(Methods, GradientBasedSamplingKeepsTheLargeGradientsAndWeighsUpTheRest) {
  Table table{{std::vector<float>(20000)}, {std::vector<float>(20000, 1)}};
  std::fill_n(table.features[0].begin(), 100, 1);
  std::fill_n(table.targets[0].begin(), 100, 1000);
  const Tree tree =
      Train(table, kFit + "base_score=0 subsample=0.1 sampling_method=gradient_based").trees[0];
  EXPECT_THAT(tree.cover, ElementsAre(testing::_, testing::FloatNear(19900, 1500), 100));
  EXPECT_THAT(tree.values, ElementsAre(testing::_, 1, 1000));
}

TEST_P(Methods, ApproxCutsWhereTheHessiansLie) {
  Table table{{{}}, {{}}};
  for (int row = 0; row < 64; ++row) {
    table.features[0].push_back(static_cast<float>(row));
    table.targets[0].push_back(static_cast<float>(row));
    table.weights.push_back(row < 48 ? 1 : 9);  // a quarter of the weight, and three quarters
  }
  const auto cuts = [&](const std::string& method) {
    const Tree tree = Train(table, kFit + "max_bin=4 tree_method=" + method).trees[0];
    return std::set(tree.threshold.begin(), tree.threshold.end());
  };
  EXPECT_THAT(cuts("hist"), ElementsAre(0, 16, 32, 48));
  EXPECT_THAT(cuts("approx"), ElementsAre(0, 48, 53, 58));
}

TEST_P(Methods, ThoseOfTheCpuSaySoElsewhere) {
  if (device() == "cpu") GTEST_SKIP() << "this is the CPU";
  EXPECT_THAT([&] { Train(Grid(), "tree_method=exact"); }, FailsWith("exact runs only on the CPU"));
  EXPECT_THAT([&] { Train(Grid(), "updater=hist,prune"); },
              FailsWith("prune runs only on the CPU"));
}

class CpuMethods : public TrainingTest {
 protected:
  Model Revise(const Model& model, const Table& table, const std::string& settings,
               int64_t rounds = 100) const {
    Booster booster(ToDataset(table), On("process_type=update " + settings), model, host_);
    Model revised = booster.Train({.rounds = rounds});
    EXPECT_TRUE(SameBits(booster.Margins(), Predict(revised, table, Output::kMargin)));
    return revised;
  }
};
GRAFT_ON_DEVICES(CpuMethods, "cpu");

// With a bin for each value, the two differ only in where between two values a threshold lies.
TEST_P(CpuMethods, ExactDividesRowsAsHistDoesWithABinAValue) {
  const Table table =
      Generate({.rows = 1500,
                .kinds = {{.count = 3}, {.count = 3, .values = 9, .missing = 0.3, .zeros = 0.5}},
                .weighted = true});
  for (const std::string settings :
       {"", "monotone_constraints=1,0,0,-1 alpha=1", "grow_policy=lossguide max_leaves=20",
        "colsample_bynode=0.5 interaction_constraints=[[0,1,3]]"}) {
    const std::vector<float> expected = Predict(Train(table, settings + " max_bin=2000", 4), table);
    for (const Form form :
         {Form{}, Form{Layout::kCsrWithoutMissing, 3}, Form{Layout::kCsrWithoutZeros}}) {
      const std::string absent = form.layout == Layout::kCsrWithoutZeros ? " absent=zero" : "";
      Booster booster(ToDataset(table, form), On(settings + absent + " tree_method=exact"));
      EXPECT_TRUE(SameBits(Predict(booster.Train({.rounds = 4}), table), expected)) << settings;
      EXPECT_TRUE(SameBits(booster.Margins(), expected)) << settings;
    }
  }
}

TEST_P(CpuMethods, ExactSendsTheRowsThatItDidNotSampleWhereTheModelDoes) {
  const Table table = Generate({.rows = 1000, .kinds = {{.count = 4, .missing = 0.1}}});
  Booster booster(ToDataset(table), On("tree_method=exact subsample=0.3"));
  const Model model = booster.Train({.rounds = 5});
  EXPECT_TRUE(SameBits(booster.Margins(), Predict(model, table)));
}

TEST_P(CpuMethods, ExactSplitsHalfwayAndBetweenAdjacentOrInfiniteValues) {
  EXPECT_EQ(Train({{{1, 4}}, {{0, 1}}}, kFit + "tree_method=exact").trees[0].threshold[0], 2.5);
  const Table table{{{-INFINITY, 0.7F, 0.70000005F, INFINITY, kMissing}}, {{1, 2, 3, 4, 5}}};
  EXPECT_THAT(Fit(table, "tree_method=exact"), AreNear({1, 2, 3, 4, 5}));
}

// The root's split gains 1, and its children's 32 and 50.
const Table kNearlyXor{{{0, 0, 1, 1}, {0, 1, 0, 1}}, {{0, 8, 10, 0}}};

TEST_P(CpuMethods, ExactKeepsAWeakSplitThatLeadsToAStrongOne) {
  EXPECT_THAT(Fit(kNearlyXor, "gamma=40"), AreNear({4.5, 4.5, 4.5, 4.5}));
  EXPECT_THAT(Fit(kNearlyXor, "gamma=40 tree_method=exact"), AreNear({4, 4, 10, 0}));
  EXPECT_THAT(Fit(kNearlyXor, "gamma=40 updater=grow_colmaker,prune"), AreNear({4, 4, 10, 0}));
  EXPECT_THAT(Fit(kNearlyXor, "gamma=60 tree_method=exact"), AreNear({4.5, 4.5, 4.5, 4.5}));
}

TEST_P(CpuMethods, PruneUndoesWeakAndDeepSplits) {
  const Model model = Train(kNearlyXor, kFit + "eta=0.5 base_score=0");
  const auto pruned = [&](const std::string& settings) {
    return Predict(Revise(model, kNearlyXor, "updater=prune " + settings), kNearlyXor);
  };
  EXPECT_THAT(pruned("gamma=2"), AreNear({0, 4, 5, 0}));
  EXPECT_THAT(pruned("gamma=40"), AreNear({2, 2, 5, 0}));
  EXPECT_THAT(pruned("gamma=60"), AreNear({2.25, 2.25, 2.25, 2.25}));
  EXPECT_THAT(pruned("max_depth=1"), AreNear({2, 2, 2.5, 2.5}));
}

TEST_P(CpuMethods, RevisingKeepsTheWeightsThatDropoutGave) {
  const Model model = Train(Grid(), "rate_drop=0.5", 10);
  for (const std::string settings : {"updater=prune", "updater=['refresh'] refresh_leaf=false"}) {
    EXPECT_TRUE(SameBits(Predict(Revise(model, Grid(), settings), Grid()), Predict(model, Grid())))
        << settings;
  }
}

TEST_P(CpuMethods, RefreshOnTheSameDataChangesNothing) {
  const Table table = Mixed(800, 0, 2);
  for (const std::string settings :
       {"", "multi_strategy=multi_output_tree", "num_parallel_tree=2"}) {
    const Model model = Train(table, settings, 4);
    EXPECT_EQ(Revise(model, table, "updater=refresh").trees, model.trees) << settings;
    EXPECT_EQ(Revise(model, table, "updater=refresh,prune", 3).trees, Slice(model, 0, 3).trees);
    EXPECT_EQ(Train(table, settings + " updater=hist,refresh", 4).trees, model.trees);
  }
}

TEST_P(CpuMethods, RefreshFitsOldSplitsToNewRows) {
  const Model model = Train({{{1, 2}}, {{0, 8}}}, kFit);
  const Table fresh{{{0, 1, 1, 5}}, {{1, 2, 3, 20}}};
  const Model refreshed = Revise(model, fresh, "updater=refresh");
  EXPECT_THAT(Predict(refreshed, fresh), AreNear({2, 2, 2, 20}));
  const Model counted = Revise(model, fresh, "updater=refresh refresh_leaf=0");
  EXPECT_THAT(Predict(counted, fresh), AreNear({0, 0, 0, 8}));
  EXPECT_THAT(counted.trees[0].cover, ElementsAre(4, 3, 1));
}

TEST_P(CpuMethods, RefuseWhatXgboostRefusesAndSayWhy) {
  const auto training = [&](const Table& table, const std::string& settings) {
    return [=, this] { Train(table, settings); };
  };
  EXPECT_THAT(training(Mixed(100), "tree_method=exact"), FailsWith("column 5 is categorical"));
  EXPECT_THAT(training(Generate({.rows = 9, .targets = 2}),
                       "tree_method=exact multi_strategy=multi_output_tree"),
              FailsWith("multi_output_tree"));
  EXPECT_THAT(training(Grid(), "booster=gblinear"), FailsWith("gblinear", "deprecated"));
  EXPECT_THAT(training(Grid(), "updater=refresh"), FailsWith("the first must grow"));
  EXPECT_THAT(training(Grid(), "updater=hist,approx"), FailsWith("any others revise"));
  EXPECT_THAT(training(Grid(), "updater=refresh process_type=update"), FailsWith("needs a model"));
  const Model model = Train(Grid(), "monotone_constraints=1");
  EXPECT_THAT([&] { Revise(model, Grid(), ""); }, FailsWith("hist grows them", "updater=refresh"));
  EXPECT_THAT([&] { Revise(model, Grid(), "updater=refresh"); }, FailsWith("monotone_constraints"));
}

}  // namespace
}  // namespace graft::test
