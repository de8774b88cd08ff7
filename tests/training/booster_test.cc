// The boosting loop: margins, validation, early stopping and going on.
#include <algorithm>
#include <cmath>

#include "support/errors.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Boosting = TrainingTest;
GRAFT_ON_EACH_DEVICE(Boosting);

TEST_P(Boosting, CarriesTheMarginsOfASavedAndReloadedModel) {
  const Table table = Generate({.rows = 2048,
                                .kinds = {{.count = 8},
                                          {.count = 3, .missing = 0.2},
                                          {.values = 3, .categorical = true},
                                          {.values = 40, .categorical = true, .missing = 0.1}},
                                .targets = 3});
  for (const std::string method :
       {"tree_method=hist", "tree_method=approx", "multi_strategy=multi_output_tree"}) {
    for (const std::string policy : {"", " grow_policy=lossguide max_depth=0 max_leaves=40"}) {
      for (const std::string share : {" subsample=1", " subsample=0.4"}) {
        Booster booster(ToDataset(table), On(method + policy + share));
        const Model reloaded = ModelFromJson(ToJson(booster.Train({.rounds = 8})));
        EXPECT_EQ(reloaded.trees.size() * reloaded.trees[0].leaf_size, 24U);
        EXPECT_TRUE(SameBits(booster.Margins(), Predict(reloaded, table, Output::kMargin)))
            << method << policy << share;
      }
    }
  }
}

TEST_P(Boosting, GoesOnFromWhereItStopped) {
  const std::string settings = "subsample=0.5 colsample_bynode=0.7";
  Booster booster(ToDataset(Grid()), On(settings));
  EXPECT_TRUE(SameFile(booster.Train({.rounds = 5}), Train(Grid(), settings, 5)));
  EXPECT_TRUE(SameFile(booster.Train({.rounds = 12}), Train(Grid(), settings, 12)));
}

TEST_P(Boosting, StartsFromBaseMarginsWhereThereAreAny) {
  const std::vector<float> x{1, 2};
  const std::vector<float> labels{11, 25};
  const std::vector<float> margins{10, 20};
  const Dataset data = Dataset::Dense(
      {x.data(), 2}, {.labels = {labels.data(), 2}, .base_margins = {margins.data(), 2}});
  const Model model = Train(data, kFit);
  EXPECT_THAT(model.trees[0].values, AreNear({3, 1, 5}));
  EXPECT_THAT(Scorer(model, On("")).Predict(data), AreNear(labels));
}

TEST_P(Boosting, ScoresEachSetAsTheModelSoFarWould) {
  const Dataset training = ToDataset(Generate({.rows = 300, .classes = 2, .weighted = true}));
  const Dataset other = ToDataset(Generate({.rows = 200, .classes = 2, .weighted = true}));
  Booster booster(training, On("objective=binary:logistic eval_metric=auc,logloss"));
  booster.Train({.rounds = 2});
  booster.AddValidation("late", other);
  std::vector<Score> scores;
  const Model model = booster.Train(
      {.rounds = 4, .score_training = true, .on_round = [&](int64_t, std::span<const Score> now) {
         scores.assign(now.begin(), now.end());
       }});
  const Scorer scorer(model, On(""));
  const auto is = [&](const char* name, const Dataset& data, const char* metric, int place) {
    return testing::FieldsAre(name, metric, scorer.Evaluate(data)[place].value, place == 0, 0.0);
  };
  EXPECT_THAT(scores,
              ElementsAre(is("train", training, "auc", 0), is("train", training, "logloss", 1),
                          is("late", other, "auc", 0), is("late", other, "logloss", 1)));
}

TEST_P(Boosting, StopsWithAnErrorWhereAGradientOverflows) {
  const Table table{{{1, 2, 3}}, {{0, 1e30, -1e30}}, {1, 1e10, 1e10}};
  EXPECT_THAT([&] { Train(table, "base_score=0"); },
              FailsWith("round 0", "reg:squarederror", "row 1", "not finite", "weights"));
}

class EarlyStopping : public TrainingTest {
 protected:
  // The rounds that ran, and those in the model. After each, the second row's prediction is 8, 12,
  // 14, 15 and so on.
  std::pair<int64_t, int64_t> Run(const std::vector<float>& validation_labels, Schedule schedule,
                                  const std::string& settings = "") {
    const std::string all = kFit + "eta=0.5 base_score=0 " + settings;
    const Table training{{{1, 2}}, {{0, 16}}};
    Booster booster(ToDataset(training), On(all), host_);
    for (const float label : validation_labels) {
      booster.AddValidation("check", ToDataset({{{2}}, {{label}}}));
    }
    int64_t ran = 0;
    schedule.on_round = [&](int64_t rounds, std::span<const Score>) { ran = rounds; };
    const Model model = booster.Train(schedule);
    EXPECT_TRUE(SameFile(model, Train(training, all, model.rounds())));
    return {ran, model.rounds()};
  }
};
GRAFT_ON_EACH_DEVICE(EarlyStopping);

using testing::Pair;

TEST_P(EarlyStopping, WaitsItsRoundsAndEndsTheModelAtTheBest) {
  EXPECT_THAT(Run({14}, {.rounds = 20, .early_stop = 4}), Pair(7, 3));
  EXPECT_THAT(Run({14}, {.rounds = 5, .early_stop = 4}), Pair(5, 3));
  EXPECT_THAT(Run({14}, {.rounds = 5}), Pair(5, 5));
}

TEST_P(EarlyStopping, CountsATieAsNoImprovement) {
  EXPECT_THAT(Run({13}, {.rounds = 20, .early_stop = 1}), Pair(3, 2));
}

TEST_P(EarlyStopping, FollowsTheLastSet) {
  EXPECT_THAT(Run({15, 12}, {.rounds = 20, .early_stop = 2}), Pair(4, 2));
}

TEST_P(EarlyStopping, NeedsASet) {
  EXPECT_THAT([&] { Run({}, {.early_stop = 2}); }, FailsWith("validation set"));
}

TEST_P(EarlyStopping, FollowsTheLastMetricInItsOwnDirection) {
  const Dataset training = ToDataset(Generate({.rows = 300, .classes = 2}));
  const Dataset other = ToDataset(Generate({.rows = 200, .classes = 2}));
  Booster booster(training, On("objective=binary:logistic eval_metric=logloss,auc"));
  booster.AddValidation("other", other);
  std::vector<double> areas;
  const Model model =
      booster.Train({.early_stop = 10, .on_round = [&](int64_t, std::span<const Score> scores) {
                       areas.push_back(scores[1].value);
                     }});
  EXPECT_EQ(model.rounds(), std::ranges::max_element(areas) - areas.begin() + 1);
  EXPECT_EQ(std::ssize(areas), model.rounds() + 10);
}

TEST_P(EarlyStopping, NeverTakesAnUndefinedScoreAsTheBest) {
  Booster booster(ToDataset({{{1, 2}}, {{0, 1}}}),
                  On(kFit + "objective=binary:logistic eval_metric=auc"), host_);
  booster.AddValidation("ones", ToDataset({{{1, 2}}, {{1, 1}}}));
  EXPECT_EQ(booster.Train({.rounds = 6, .early_stop = 2}).rounds(), 6);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("auc is undefined")));
}

TEST_P(EarlyStopping, GivesTheSameModelAfterAPausePastTheBestRound) {
  const auto run = [&](int64_t pause) {
    Booster booster(ToDataset(Generate({.rows = 300})), On("subsample=0.5"));
    booster.AddValidation("other", ToDataset(Generate({.rows = 200})));
    booster.Train({.rounds = pause, .early_stop = 5});
    return booster.Train({.early_stop = 5});
  };
  const Model whole = run(0);
  ASSERT_LT(whole.rounds(), 90);
  EXPECT_TRUE(SameFile(run(whole.rounds() + 2), whole));
}

}  // namespace
}  // namespace graft::test
