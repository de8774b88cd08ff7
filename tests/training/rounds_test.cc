// What a round starts from and leaves: dropout, offsets, an earlier model, a caller's gradients.
#include <algorithm>
#include <cmath>

#include "graft/buffer.h"
#include "graft/runtime.h"
#include "support/errors.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

using Dropout = TrainingTest;
GRAFT_ON_EACH_DEVICE(Dropout);

// With every tree dropped, each round fits the label afresh: its leaf is 0.5 x 8.
TEST_P(Dropout, SharesTheWeightBetweenTheNewTreeAndTheDroppedOnes) {
  const Table table{{{1, 2}}, {{0, 8}}};
  const std::string all = kFit + "eta=0.5 base_score=0 rate_drop=1 ";
  const Model model = Train(table, all, 3);
  const float old = 1 / 1.5F * (2 / 2.5F);
  EXPECT_THAT(model.tree_weights, AreNear({old, old, 1 / 2.5F}));
  EXPECT_THAT(Predict(model, table), AreNear({0, 4 * (2 * old + 1 / 2.5F)}));
  EXPECT_THAT(Train(table, all + "normalize_type=forest", 3).tree_weights,
              AreNear({1 / 2.25F, 1 / 2.25F, 1 / 1.5F}));
  EXPECT_THAT(Train(table, all + "skip_drop=1", 3).tree_weights, testing::IsEmpty());
  EXPECT_THAT(Train(table, all + "rate_drop=0 one_drop=true", 2).tree_weights,
              AreNear({1 / 1.5F, 1 / 1.5F}));
}

TEST_P(Dropout, DropsItsShareAndTheHeavyTreesIfAsked) {
  Model model = Train(Grid(), "max_depth=1", 400);
  model.tree_weights.assign(400, 1);
  std::fill_n(model.tree_weights.begin(), 200, 9);
  const auto dropped = [&](const std::string& settings) {
    const Model next = Booster(ToDataset(Grid()), On("rate_drop=0.3 " + settings), model, host_)
                           .Train({.rounds = 401});
    std::vector<double> halves(2);
    for (int tree = 0; tree < 400; ++tree)
      halves[tree / 200] += next.tree_weights[tree] < model.tree_weights[tree] ? 1 : 0;
    return halves;
  };
  using testing::DoubleNear;
  EXPECT_THAT(dropped(""), ElementsAre(DoubleNear(60, 20), DoubleNear(60, 20)));
  EXPECT_THAT(dropped("sample_type=weighted"),
              ElementsAre(DoubleNear(108, 22), DoubleNear(12, 10)));
}

TEST_P(Dropout, ScoresAndStopsAtTheModelAsItWasAtItsBestRound) {
  const std::string settings = "booster=dart rate_drop=0.2 eta=1";
  const Dataset other = ToDataset(Generate({.rows = 200}));
  Booster booster(ToDataset(Generate({.rows = 300})), On(settings), host_);
  booster.AddValidation("other", other);
  std::vector<double> losses;
  const Model model =
      booster.Train({.early_stop = 8, .on_round = [&](int64_t, std::span<const Score> scores) {
                       losses.push_back(scores[0].value);
                     }});
  ASSERT_LT(model.rounds(), std::ssize(losses));
  EXPECT_TRUE(SameFile(model, Train(Generate({.rows = 300}), settings, model.rounds())));
  EXPECT_EQ(Scorer(model, On(""), host_).Evaluate(other)[0].value, std::ranges::min(losses));
}

class Offsets : public TrainingTest {
 protected:
  // Claims at 0.1 a year where x is 0, and at 0.4 where it is 1.
  std::vector<float> x_{0, 0, 1, 1};
  std::vector<float> claims_{1, 3, 2, 14};
  std::vector<float> offsets_{std::log(10.0F), std::log(30.0F), std::log(5.0F), std::log(35.0F)};
  Dataset data_ = Dataset::Dense(
      {x_.data(), 4}, {.labels = {claims_.data(), 4}, .base_margins = {offsets_.data(), 4}});
};
GRAFT_ON_EACH_DEVICE(Offsets);

TEST_P(Offsets, GetAnInterceptThatTheFirstTreeCarries) {
  Booster booster(data_, On("objective=count:poisson offset=true eta=0"), host_);
  booster.AddValidation("same", data_);
  std::vector<double> scores;
  const Model model = booster.Train(
      {.rounds = 2, .score_training = true, .on_round = [&](int64_t, std::span<const Score> now) {
         for (const Score& score : now) scores.push_back(score.value);
       }});
  const Scorer scorer(model, On(""), host_);
  EXPECT_THAT(scorer.Predict(data_), AreNear({2.5, 7.5, 1.25, 8.75}));  // 20 claims in 80 years
  EXPECT_THAT(model.trees[1].values.back(), 0);
  EXPECT_TRUE(SameBits(booster.Margins(), scorer.Predict(data_, Output::kMargin)));
  EXPECT_THAT(scores, testing::Each(scorer.Evaluate(data_)[0].value));
}

TEST_P(Offsets, LeaveTheRatesToTheTrees) {
  const Model model = Train(data_, kFit + "objective=count:poisson offset=true", 40);
  EXPECT_THAT(Scorer(model, On("")).Predict(data_), AreNear(claims_));
  EXPECT_THAT([&] { Predict(model, {{x_}, {}}); }, FailsWith("takes an offset"));
  EXPECT_THAT([&] { Train(Grid(), "offset=true"); }, FailsWith("takes an offset"));
}

TEST_P(Offsets, KeepTheirInterceptThroughDropoutAndPruning) {
  const std::string poisson = "objective=count:poisson offset=true ";
  const auto predict = [&](const Model& model) { return Scorer(model, On("")).Predict(data_); };
  const std::vector<float> at_the_mean_rate{2.5, 7.5, 1.25, 8.75};
  const Model dropped = Train(data_, poisson + "gamma=100 rate_drop=1", 4);
  EXPECT_THAT(dropped.tree_weights, ElementsAre(1, testing::Lt(1), testing::Lt(1), testing::Lt(1)));
  EXPECT_THAT(predict(dropped), AreNear(at_the_mean_rate));

  const Model split = Train(data_, poisson);
  ASSERT_EQ(split.trees[0].nodes(), 3);
  const auto revised = [&](const std::string& settings) {
    return Booster(data_, Parse("process_type=update " + settings), split).Train({});
  };
  EXPECT_THAT(predict(revised("updater=prune gamma=100")), AreNear(at_the_mean_rate));
  EXPECT_THAT(predict(revised("updater=refresh")), AreNear(predict(split)));
  claims_[3] = 140;
  EXPECT_THAT(predict(revised("updater=prune gamma=100")), AreNear(at_the_mean_rate));
}

TEST_P(Offsets, MoveExpectilesAndNotTheGapsBetweenThemAndMeanNothingToClasses) {
  const Model model =
      Train(data_, "objective=reg:expectileerror expectile_alpha=0.1,0.9 offset=true", 3);
  const std::vector<float> near = Scorer(model, On("")).Predict(data_);
  for (float& offset : offsets_) offset += 16;
  std::vector<float> far = Scorer(model, On("")).Predict(data_);
  for (float& value : far) value -= 16;
  EXPECT_THAT(far, AreNear(near));
  EXPECT_THAT([&] { Train(data_, "objective=multi:softprob offset=true"); },
              FailsWith("one a class"));
}

TEST_P(Offsets, HaveAModestInterceptWhereNoneIsBest) {
  std::ranges::fill(claims_, 0);
  for (const std::string objective : {"count:poisson", "reg:tweedie"}) {
    const Model model = Train(data_, "eta=0 offset=true objective=" + objective);
    EXPECT_THAT(model.trees[0].values, ElementsAre(testing::FloatNear(-16, 4))) << objective;
  }
}

TEST_P(Offsets, CannotComeOrGoWhenTrainingGoesOn) {
  const Model plain = Train({{x_}, {claims_}}, "");
  EXPECT_THAT([&] { Booster(data_, On("offset=true"), plain); },
              FailsWith("trained without an offset"));
  EXPECT_THAT([&] { Booster(data_, On("offset=false"), Train(data_, "offset=true")); },
              FailsWith("trained with an offset"));
}

TEST_P(Offsets, ServeEveryOutputAndALossWhoseNewtonStepsOvershoot) {
  const std::vector<float> labels{100, 102, 104, 1e4, -7, -5, -3, -5};
  const std::vector<float> shifts{0, 2, 4, 2};
  const Dataset data =
      Dataset::Dense({x_.data(), 4}, {.labels = View<const float>::ColumnMajor(labels.data(), 4, 2),
                                      .base_margins = {shifts.data(), 4}});
  const Model model = Train(data, "objective=reg:pseudohubererror offset=true eta=0");
  // Three residuals of r balance one that is far out where 3r / sqrt(1 + r^2) is 1.
  EXPECT_NEAR(model.trees[0].values.back(), 100 + std::sqrt(0.125), 1e-3);
  EXPECT_NEAR(model.trees[1].values.back(), -7, 1e-3);
}

using Continuing = TrainingTest;
GRAFT_ON_EACH_DEVICE(Continuing);

TEST_P(Continuing, FromASavedModelGivesTheBytesOfAnUnbrokenRun) {
  const Table table = Mixed(600, 3);
  for (const std::string more :
       {"", "rate_drop=0.4 sample_type=weighted",
        "tree_method=approx max_bin=16 multi_strategy=multi_output_tree"}) {
    const std::string settings =
        "objective=multi:softprob subsample=0.6 colsample_bynode=0.5 seed=3 " + more;
    const Model saved = ModelFromJson(ToJson(Train(table, settings, 5)));
    EXPECT_TRUE(SameFile(Booster(ToDataset(table), On(""), saved, host_).Train({.rounds = 12}),
                         Train(table, settings, 12)))
        << more;
  }
  EXPECT_THAT(warnings_, testing::IsEmpty());
}

TEST_P(Continuing, KeepsTheUpdaterAndFollowsANewObjectiveWithItsMetric) {
  const Table table = Generate({.rows = 600, .classes = 2});
  const std::string settings =
      std::string("objective=binary:logistic max_bin=8 updater=") +
      (device() == "cpu" ? "grow_histmaker,refresh subsample=0.5" : "grow_gpu_approx");
  const Model first = Train(table, settings, 2);
  EXPECT_THAT(first.parameters, testing::Contains(testing::Pair("tree_method", "approx")));
  EXPECT_TRUE(SameFile(Booster(ToDataset(table), On(""), first, host_).Train({.rounds = 4}),
                       Train(table, settings, 4)));

  const Model other =
      Booster(ToDataset(table), On("objective=reg:logistic base_score=0.9"), first, host_)
          .Train({.rounds = 3});
  EXPECT_THAT(other.parameters, testing::Contains(testing::Pair("eval_metric", "rmse")));
  EXPECT_EQ(other.base_scores, first.base_scores);
  EXPECT_THAT(warnings_, ElementsAre(testing::HasSubstr("base_score has no effect")));
}

TEST_P(Continuing, TakesNewParametersUnderAnyAliasAndNewDataByName) {
  const Column kind{"kind", true, {"ash", "elm", "oak"}};
  Model first = Train({{{0, 0, 0}, {0, 1, 2}}, {{2, 4, 8}}, {}, {{"x"}, kind}},
                      kFit + "eta=0.5 base_score=0");
  first.attributes = {{"best_iteration", "0"}, {"note", "kept"}};
  const Table later{{{0, 1}, {0, 0}}, {{6, 20}}, {}, {{"kind", true, {"elm", "oak"}}, {"x"}}};
  const Model model =
      Booster(ToDataset(later), On("learning_rate=1"), first, host_).Train({.rounds = 2});
  EXPECT_EQ(model.columns, first.columns);
  EXPECT_THAT(model.attributes, ElementsAre(testing::Pair("note", "kept")));
  EXPECT_THAT(Predict(model, later), AreNear({6, 20}));
  EXPECT_THAT([&] { Booster(ToDataset(later), On("objective=count:poisson"), first, host_); },
              FailsWith("count:poisson cannot go on", "reg:squarederror"));
}

using OwnGradients = TrainingTest;
GRAFT_ON_EACH_DEVICE(OwnGradients);

TEST_P(OwnGradients, OfSquaredErrorGiveItsModelWhateverTheRowsOrderOrWeight) {
  Table table = Generate({.rows = 300, .targets = 2, .weighted = true});
  table.weights[7] = 0;
  for (int64_t row = 0; row < table.rows(); ++row) table.queries.push_back(row % 11);
  const std::string settings = "objective=reg:squarederror subsample=0.7 rate_drop=0.5";
  const Runtime runtime(device());
  Booster booster(ToDataset(table), On(settings), host_);
  for (int round = 0; round < 4; ++round) {
    std::vector<float> gradients = booster.NextMargins();
    for (int64_t cell = 0; cell < 600; ++cell) {
      gradients[cell] =
          (gradients[cell] - table.targets[cell % 2][cell / 2]) * table.weights[cell / 2];
    }
    const Buffer<float> on_device(runtime.context(), gradients);
    runtime.context().Wait();
    booster.Boost({on_device.data(), 300, 2, runtime.context().device()},
                  {table.weights.data(), 300, 2, 1, 0, GRAFT_HOST});
  }
  EXPECT_TRUE(SameFile(booster.Train({.rounds = 0}), Train(table, settings, 4)));
}

TEST_P(OwnGradients, ThatCannotBeUsedAreRefusedAndLoseNothing) {
  Booster booster(ToDataset({{{1, 2}}, {{0, 0}}}), On(kFit), host_);
  const std::vector<float> ones{1, 1};
  const std::vector<float> bad{1, NAN};
  EXPECT_THAT([&] { booster.Boost({ones.data(), 1}, {ones.data(), 2}); },
              FailsWith("1 x 1", "2 x 1"));
  EXPECT_THAT([&] { booster.Boost({ones.data(), 2}, {bad.data(), 2}); },
              FailsWith("Hessian of row 1"));
  booster.Boost({ones.data(), 2}, {ones.data(), 2});
  EXPECT_THAT(booster.Margins(), ElementsAre(-1, -1));
}

}  // namespace
}  // namespace graft::test
