// A run that is stopped and resumed ends with the bytes of one that is not.
#include <functional>

#include "graft/internal/resuming.h"
#include "support/errors.h"
#include "training/checkpoints.h"
#include "training/drawn_case.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Table Queries(int64_t rows) {
  Table table = Mixed(rows, 2);
  for (int64_t row = 0; row < rows; ++row) table.queries.push_back(row / 20);
  return table;
}

class Resuming : public TrainingTest {
 protected:
  // On the CPU, with `valid_` if there is one.
  Model Begin(const std::string& settings, const Schedule& schedule, int64_t stop) {
    Booster booster(ToDataset(table_), Parse(settings), host_);
    if (valid_) booster.AddValidation("valid", ToDataset(*valid_));
    return stop < 0 ? booster.Train(schedule) : StopAfter(stop, booster, schedule);
  }

  Model Resume(const Model& checkpoint, const std::string& settings, const Schedule& schedule,
               Form form = {}) {
    Booster booster(ToDataset(table_, form), On(settings), checkpoint, host_);
    if (valid_) booster.AddValidation("valid", ToDataset(*valid_, form));
    return booster.Resume(schedule);
  }

  // Returns how many rounds the result has.
  int64_t ExpectSameFromEachRound(const std::string& settings, const Schedule& schedule) {
    const Model whole = Begin(settings, schedule, -1);
    for (int64_t stop = 0; stop < std::min(schedule.rounds, whole.rounds() + schedule.early_stop);
         ++stop) {
      const Model checkpoint = Begin(settings, schedule, stop);
      EXPECT_EQ(checkpoint.rounds(), stop);
      EXPECT_TRUE(SameFile(Resume(checkpoint, settings, schedule), whole))
          << settings << ", " << stop;
    }
    EXPECT_TRUE(SameFile(Resume(whole, settings, schedule), whole)) << settings << ", finished";
    return whole.rounds();
  }

  Table table_ = Mixed(400);
  std::optional<Table> valid_;
};
GRAFT_ON_EACH_DEVICE(Resuming);

TEST_P(Resuming, GivesTheUnbrokenRunsBytesUnderAnyParametersAndLayout) {
  for (int seed = 0; seed < CountDraws(25) && !HasFailure(); ++seed) {
    const Case drawn(seed);
    SCOPED_TRACE(testing::Message() << "draw " << seed << ":" << drawn.settings);
    table_ = drawn.table;
    const Model checkpoint = Begin(drawn.settings, Rounds(4), 2);
    EXPECT_TRUE(SameFile(Resume(checkpoint, drawn.settings, Rounds(4), drawn.form),
                         Begin(drawn.settings, Rounds(4), -1)));
  }
}

TEST_P(Resuming, HasNothingLeftToDoAfterACheckpointAtTheEnd) {
  valid_ = Mixed(200, 5);
  const std::string settings = "max_depth=6 eta=1 rate_drop=0.2";
  for (const int64_t patience : {0, 2}) {
    Schedule schedule = Rounds(30);
    schedule.early_stop = patience;
    Model checkpoint;
    schedule.on_checkpoint = [&](Model given) { checkpoint = std::move(given); };
    schedule.checkpoint_at_end = true;
    const Model whole = Begin(settings, schedule, -1);
    EXPECT_EQ(CourseOf(checkpoint).done, whole.rounds() + patience);

    schedule.on_round = [](int64_t done, auto) { ADD_FAILURE() << "did round " << done; };
    EXPECT_TRUE(SameFile(Resume(Model(checkpoint), settings, schedule), whole));
  }
}

TEST_P(Resuming, TakesUpSamplingDropoutAndPositionBiases) {
  table_ = Queries(400);
  for (const std::string more :
       {"objective=binary:logistic", "rate_drop=0.4", "lambdarank_unbiased=true"}) {
    ExpectSameFromEachRound("max_depth=3 subsample=0.7 colsample_bynode=0.7 " + more, Rounds(12));
  }
}

TEST_P(Resuming, TakesUpEarlyStoppingBeforeAndAfterTheBestRound) {
  table_ = Queries(400);
  valid_ = Queries(700);
  const int64_t kept = ExpectSameFromEachRound(
      "eta=1 subsample=0.7 rate_drop=0.3 one_drop=true lambdarank_unbiased=true", Rounds(60, 3));
  EXPECT_LT(kept, 57) << "it never stopped early";
}

TEST_P(Resuming, TakesUpParametersThatTheRunHasRetuned) {
  Schedule schedule = Rounds(5);
  schedule.before_round = [](int64_t done) { return done == 1 ? Parse("eta=0.05") : Parameters(); };
  const Model whole = Begin("eta=0.5", schedule, -1);
  const Model checkpoint = Begin("eta=0.5", schedule, 3);
  EXPECT_TRUE(SameFile(Resume(checkpoint, "eta=0.5", schedule), whole));
  EXPECT_TRUE(SameFile(Resume(checkpoint, "", schedule), whole));
}

TEST_P(Resuming, MayGoPastAFinishedModelsEndIfTheDataGrowsItsFirstRound) {
  table_ = Queries(400);
  const std::string settings = "subsample=0.7 lambdarank_unbiased=true";
  EXPECT_TRUE(SameFile(Resume(Begin(settings, Rounds(5), -1), settings, Rounds(12)),
                       Begin(settings, Rounds(12), -1)));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("a finished model")));

  const Model finished = Begin(settings, Rounds(5), -1);
  table_ = Queries(420);
  EXPECT_THAT([&] { Resume(finished, settings, Rounds(5)); },
              FailsWith("does not grow its first round"));
}

TEST_P(Resuming, NamesTheParameterOrScheduleThatDiffers) {
  valid_ = table_;
  const Model checkpoint = Begin("eta=0.5", Rounds(9, 4), 3);
  const auto with = [&](const std::string& settings, const Schedule& schedule) {
    return [=, this] { Resume(checkpoint, settings, schedule); };
  };
  EXPECT_THAT(with("learning_rate=0.25 max_bin=9", Rounds(9, 4)),
              FailsWith("eta was 0.5 and is now 0.25", "max_bin was 256 and is now 9"));
  EXPECT_THAT(with("monotone_constraints=1", Rounds(9, 4)),
              FailsWith("monotone_constraints was none"));
  EXPECT_THAT(with("", Rounds(9)), FailsWith("early stopping's patience was 4 and is now none"));
  EXPECT_THAT(with("", Rounds(2, 4)), FailsWith("2 rounds in all", "3 are done"));
}

TEST_P(Resuming, WarnsOfEachParameterThatItTakesFromTheCheckpoint) {
  const std::string settings = "learning_rate=0.5 max_depth=3 tree_method=approx";
  const Model checkpoint = Begin(settings, Rounds(4), 2);
  const Model whole = Resume(checkpoint, settings, Rounds(4));
  EXPECT_THAT(warnings_, testing::IsEmpty());
  EXPECT_TRUE(SameFile(Resume(checkpoint, "eta=0.5 tree_method=approx", Rounds(4)), whole));
  Resume(Begin("objective=reg:absoluteerror", Rounds(4), 2), "", Rounds(4));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("its checkpoint's max_depth=3"),
                                     HasSubstr("its checkpoint's objective=reg:absoluteerror")));
}

TEST_P(Resuming, DoesNotWarnOfParametersThatTheRunTookFromAModel) {
  const Dataset data = ToDataset(Mixed(300));
  const Model start = Train(data, "eta=0.05", 4);
  for (const auto& [settings, stop] :
       {std::pair{"", 6}, {"device=cpu process_type=update updater=refresh", 2}}) {
    Booster first(data, On(settings), start, host_);
    const Model checkpoint = StopAfter(stop, first, Rounds(8));
    Booster(data, On(settings), checkpoint, host_).Resume(Rounds(8));
    EXPECT_THAT(warnings_, testing::IsEmpty()) << settings;
  }
}

TEST_P(Resuming, NamesWhatDiffersInTheData) {
  table_ = Queries(400);
  table_.weights.assign(400, 1);
  valid_ = table_;
  const Table original = table_;
  const Model checkpoint = Begin("", Rounds(9), 3);
  const auto after = [&](const std::function<void()>& change) {
    valid_ = table_ = original;
    change();
    return [&] { Resume(checkpoint, "", Rounds(9)); };
  };
  std::vector<float>& column = table_.features[0];
  EXPECT_THAT(after([&] { std::swap(column[0], column[399]); }),
              FailsWith("the features of the training data have changed"));
  EXPECT_THAT(after([&] { table_.targets[0][7] = 1 - table_.targets[0][7]; }),
              FailsWith("the labels of the training data"));
  EXPECT_THAT(after([&] { std::fill_n(table_.weights.begin(), 20, 2); }),
              FailsWith("the weights of"));
  EXPECT_THAT(after([&] { table_.queries[20] = 0; }), FailsWith("the queries of"));
  EXPECT_THAT(after([&] { table_ = Queries(380); }),
              FailsWith("rows in the training data was 400 and is now 380"));
  EXPECT_THAT(after([&] { valid_->features[0][5] = 99; }),
              FailsWith("the features of the set \"valid\""));
  EXPECT_THAT(after([&] { valid_.reset(); }),
              FailsWith("validation was \"valid\" and is now none"));
}

TEST_P(Resuming, TakesAParameterThatAnOlderCheckpointLacksAtItsDefault) {
  Model checkpoint = Begin("", Rounds(4), 2);
  const std::string noted = R"(["gamma","0"],)";
  checkpoint.checkpoint.erase(checkpoint.checkpoint.find(noted), noted.size());
  ASSERT_EQ(std::erase(checkpoint.parameters, Parameters::value_type("gamma", "0")), 1);
  EXPECT_TRUE(SameFile(Resume(checkpoint, "", Rounds(4)), Begin("", Rounds(4), -1)));
  EXPECT_THAT([&] { Resume(checkpoint, "gamma=1", Rounds(4)); }, FailsWith("gamma was none"));
}

TEST_P(Resuming, RefusesANoteThatIsDamagedOrNewerThoughTheModelStillPredicts) {
  const Model sound = Begin("", Rounds(4), 2);
  const auto with = [&](const std::string& from, const std::string& to) {
    Model model = sound;
    model.checkpoint.replace(model.checkpoint.find(from), from.size(), to);
    EXPECT_TRUE(SameBits(Predict(ModelFromJson(ToJson(model)), table_), Predict(sound, table_)));
    return [=, this] { Resume(model, "", Rounds(4)); };
  };
  EXPECT_THAT(with(R"("version":1)", R"("version":2)"), FailsWith("version 2", "newer"));
  EXPECT_THAT(with(R"("done":2)", R"("done":3)"), FailsWith("graft.checkpoint.done", "0 to 2"));
  EXPECT_THAT(with("{", "["), FailsWith("graft.checkpoint"));
}

TEST_P(Resuming, NeedsANewBoosterWithACheckpoint) {
  Booster fresh(ToDataset(table_), On(""), host_);
  EXPECT_THAT([&] { fresh.Resume(Rounds(4)); }, FailsWith("made from a checkpoint"));
  Booster used(ToDataset(table_), On(""), Begin("", Rounds(4), 2), host_);
  used.Boost();
  EXPECT_EQ(used.model().checkpoint, "");
  EXPECT_THAT([&] { used.Resume(Rounds(4)); }, FailsWith("only a new Booster"));
}

TEST(Checkpoints, ComeAfterEverySoManyRoundsButTheLastAndPredictAsThoseRounds) {
  const Dataset data = ToDataset(Grid());
  std::vector<Model> taken;
  Schedule schedule = Rounds(9);
  schedule.checkpoint_every = 3;
  schedule.on_checkpoint = [&](Model model) { taken.push_back(std::move(model)); };
  const Model whole = Booster(data, {}).Train(schedule);
  EXPECT_TRUE(SameFile(whole, Booster(data, {}).Train(Rounds(9))));
  ASSERT_EQ(taken.size(), 2);
  EXPECT_EQ(CourseOf(taken[1]).done, 6);
  EXPECT_EQ(CourseOf(taken[1]).last, 9);
  EXPECT_TRUE(SameBits(Scorer(taken[1]).Predict(data), Scorer(Slice(whole, 0, 6)).Predict(data)));
}

TEST(Checkpoints, OfARunThatRevisesHoldTheRoundsThatAreStillToCome) {
  const Model start = Booster(ToDataset(Mixed(300)), Parse("rate_drop=0.3")).Train(Rounds(6));
  const Dataset data = ToDataset(Mixed(500));
  const Parameters refresh = Parse("process_type=update updater=refresh");
  Booster first(data, refresh, start);
  const Model checkpoint = StopAfter(2, first, Rounds(6));
  EXPECT_EQ(checkpoint.rounds(), 6);
  EXPECT_TRUE(SameFile(Booster(data, refresh, checkpoint).Resume(Rounds(6)),
                       Booster(data, refresh, start).Train(Rounds(6))));
  EXPECT_THAT([&] { Booster(data, {}, checkpoint).Resume(Rounds(6)); },
              FailsWith("process_type=update was refresh"));
}

TEST(Checkpoints, KnowTheModelThatTheirRunContinuedOrRevised) {
  const Dataset data = ToDataset(Mixed(300));
  const auto trained = [&](const std::string& seed, int64_t rounds) {
    return Booster(data, Parse("rate_drop=0.3 subsample=0.5 " + seed)).Train(Rounds(rounds));
  };
  const Model start = trained("seed=1", 4);
  for (const auto& [settings, stop] :
       {std::pair{"", 6}, {"process_type=update updater=prune", 2}}) {
    Booster booster(data, Parse(settings), start);
    const Model checkpoint = StopAfter(stop, booster, Rounds(9));
    EXPECT_NO_THROW(RequireContinues(checkpoint, start, {}));
    EXPECT_THAT([&] { RequireContinues(checkpoint, trained("seed=1", 3), {}); },
                FailsWith("began with 4 rounds", "has 3"));
    EXPECT_THAT([&] { RequireContinues(checkpoint, trained("seed=2", 4), {}); },
                FailsWith("other trees"));
  }
}

TEST(Checkpoints, UseTheNamesOfFormatVersionOne) {
  const std::vector<float> cells{1, 2, 3, 4};
  const std::vector<int64_t> queries{0, 0, 1, 1};
  const View<const float> column(cells.data(), 4);
  const Dataset data =
      Dataset::Dense(column, {.labels = column,
                              .weights = column,
                              .base_margins = column,
                              .label_bounds = {cells.data(), 4, 2, 1, 0, GRAFT_HOST},
                              .queries = {queries.data(), 4}});
  const Parameters plain = Parse("objective=reg:squarederror");
  Booster booster(data, Parse("process_type=update updater=refresh"),
                  Booster(data, plain).Train(Rounds(3)));
  booster.AddValidation("valid", data);
  Schedule schedule = Rounds(3, 2);
  schedule.watch = {"valid", "rmse", false, 0.5};
  schedule.own.objective = [](auto&&...) {};
  schedule.own.metric = [](auto&&...) { return std::vector<Score>(); };
  const std::string note = StopAfter(0, booster, schedule).checkpoint;
  for (const std::string name :
       {"revisers", "own_objective", "early_stop", "own_metric", "watched_set", "watched_metric",
        "higher_is_better", "least_gain", "features", "labels", "weights", "base_margins",
        "label_bounds", "queries"}) {
    EXPECT_THAT(note, HasSubstr("[\"" + name + "\","));
  }
}

}  // namespace
}  // namespace graft::test
