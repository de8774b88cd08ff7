// Which rows train, and in what order: queries, and parts of a Dataset.
#include <algorithm>
#include <cmath>
#include <map>

#include "support/errors.h"
#include "training/training.h"

namespace graft::test {
namespace {

Table Take(const Table& table, const std::vector<int64_t>& rows) {
  Table taken = table;
  const auto take = [&](auto& values) {
    const auto all = values;
    values.clear();
    for (size_t at = 0; at < rows.size() && !all.empty(); ++at) values.push_back(all[rows[at]]);
  };
  std::ranges::for_each(taken.features, take);
  std::ranges::for_each(taken.targets, take);
  take(taken.weights);
  take(taken.queries);
  return taken;
}

using TrainingRows = TrainingTest;
GRAFT_ON_EACH_DEVICE(TrainingRows);

TEST_P(TrainingRows, OfOneQueryAreAGroupWhereverTheyLie) {
  Table scattered = Mixed(600, 4);
  std::vector<int64_t> order;
  for (int64_t row = 0; row < 600; ++row) {
    scattered.queries.push_back(1000 - row % 30);
    order.push_back(row % 20 * 30 + row / 20);
  }
  const Model expected = Train(Take(scattered, order), "subsample=0.8", 3);
  EXPECT_EQ(expected.objective, "rank:ndcg");
  for (const Form form : {Form{}, Form{Layout::kCsrWithoutMissing, 3}}) {
    Booster booster(ToDataset(scattered, form), On("subsample=0.8"), host_);
    EXPECT_TRUE(SameFile(booster.Train({.rounds = 3}), expected));
    EXPECT_TRUE(SameBits(booster.Margins(), Predict(expected, scattered)));
  }
}

TEST_P(TrainingRows, AreNamedInMessagesByTheirPlaceInTheData) {
  const Table table{{{1, 2, 3, 4, 5}}, {{1, 1, 1, 1, -3}}, {0, 1, 1, 1, 1}, {}, {7, 8, 9, 9, 8}};
  EXPECT_THAT([&] { Train(table, "objective=count:poisson"); }, FailsWith("row 4 is -3"));
  EXPECT_THAT([&] { Train(ToDataset(table).Part({0, 1, 4}), "objective=reg:gamma"); },
              FailsWith("row 2 is -3"));
}

TEST_P(TrainingRows, HaveBoundsThatAreInOrder) {
  Table table{{{1, 2}}, {}};
  table.bounds = {{1, 5}, {INFINITY, 4}};
  EXPECT_THAT([&] { ToDataset(table); }, FailsWith("bounds of row 1 are 5 and 4"));
  table.bounds[1][1] = 5;
  EXPECT_EQ(Train(table, "").objective, "survival:aft");
}

// Each value of these columns has a bin and is in the part, so the whole's cuts are the part's.
TEST_P(TrainingRows, OfAPartTrainAsTheyWouldAloneWithTheWholeBinnedOnce) {
  Table table = Generate({.rows = 9000,
                          .kinds = {{.count = 2, .values = 20},
                                    {.values = 300},
                                    {.values = 9, .categorical = true},
                                    {.count = 9, .values = 4, .missing = 0.9}},
                          .weighted = true});
  table.weights[5] = table.weights[6] = 0;
  std::map<std::string, int> phases;
  host_.add_time = [&](std::string_view phase, double) { ++phases[std::string(phase)]; };
  for (const std::string settings :
       {"max_bin=512 subsample=0.7", "max_bin=32 tree_method=approx rate_drop=0.5"}) {
    const Dataset whole = ToDataset(table, {Layout::kCsrWithoutMissing, 2});
    for (int64_t fold = 0; fold < 3; ++fold) {
      std::vector<int64_t> rows;
      for (int64_t row = 0; row < table.rows(); ++row) {
        if (row % 3 != fold) rows.push_back(row);
      }
      Booster alone(ToDataset(Take(table, rows)), On(settings), {.log = host_.log});
      Booster part(whole.Part(rows), On(settings), host_);
      EXPECT_TRUE(SameFile(part.Train({.rounds = 3}), alone.Train({.rounds = 3}))) << settings;
      EXPECT_TRUE(SameBits(part.Margins(), alone.Margins()));
    }
  }
  EXPECT_EQ(phases["cuts"], 2);
}

TEST_P(TrainingRows, OfAPartKeepTheClassesThatOnlyTheWholeHas) {
  const Dataset whole = ToDataset({{{1, 2, 3, 4}}, {{10, 20, 30, 10}}});
  const Model model =
      Train(whole.Part({0, 1, 3}).Part({0, 1}), kFit + "objective=multi:softmax", 3);
  EXPECT_THAT(model.classes, testing::ElementsAre("10", "20", "30"));
  EXPECT_THAT(Scorer(model, On("")).Predict(whole.Part({0, 1})), testing::ElementsAre(0, 1));
  EXPECT_THAT([&] { whole.Part({1, 1}); }, FailsWith("must rise"));
  EXPECT_THAT([&] { whole.Part({4}); }, FailsWith("0 to 3"));
}

}  // namespace
}  // namespace graft::test
