// Folds and cross-validation, as a host uses them.
#include "graft/validation.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "support/errors.h"

namespace graft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;

// One feature, which is the row's number.
struct Table {
  std::vector<float> labels;
  std::vector<float> weights = {};
  std::vector<int64_t> queries = {};
  std::vector<float> feature = {};

  Dataset Data() {
    const int64_t rows = std::ssize(labels);
    feature.resize(rows);
    std::iota(feature.begin(), feature.end(), 0);
    RowInfo info{.labels = {labels.data(), rows}};
    if (!weights.empty()) info.weights = {weights.data(), rows};
    if (!queries.empty()) info.queries = {queries.data(), rows};
    return Dataset::Dense({feature.data(), rows}, info);
  }

  int64_t Count(const std::vector<int64_t>& rows, float label) const {
    return std::ranges::count(rows, label, [&](int64_t row) { return labels[row]; });
  }
};

// A rising line under noise that trees can only learn by heart.
Table Noisy(int rows) {
  Table table;
  for (int i = 0; i < rows; ++i) table.labels.push_back(i / 10.0F + i * 7919 % 13);
  return table;
}

TEST(Folds, HoldEachRowOutOnceAndTrainOnTheRest) {
  Table table = Noisy(23);
  std::multiset<int64_t> held;
  for (const Fold& fold : MakeFolds(table.Data(), 5, {})) {
    EXPECT_THAT(fold.held_out, SizeIs(testing::AnyOf(4, 5)));
    held.insert(fold.held_out.begin(), fold.held_out.end());
    std::vector<int64_t> all;
    std::ranges::merge(fold.training, fold.held_out, std::back_inserter(all));
    ASSERT_THAT(all, SizeIs(23));
    for (int64_t row = 0; row < 23; ++row) EXPECT_EQ(all[row], row);
  }
  EXPECT_THAT(held, SizeIs(23));
  EXPECT_THAT(std::set(held.begin(), held.end()), SizeIs(23));
}

TEST(Folds, FollowTheSeed) {
  Table table = Noisy(100);
  const Dataset data = table.Data();
  const auto held = [&](const Parameters& parameters) {
    return HoldOut(data, 0.25, DealingFor(data, parameters)).held_out;
  };
  EXPECT_THAT(held({}), SizeIs(25));
  EXPECT_EQ(held({{"seed", "7"}}), held({{"random_state", "7"}}));
  EXPECT_NE(held({{"seed", "7"}}), held({}));
}

TEST(Folds, AreByClassOnlyForAClassifierOfWholeLabels) {
  const Parameters binary = {{"objective", "binary:logistic"}};
  Table whole{{0, 1, 1}};
  Table soft{{0, 0.5, 1}};
  Table grouped{{0, 1, 1}, {}, {4, 4, 5}};
  EXPECT_EQ(DealingFor(whole.Data(), binary).by, Dealing::kClasses);
  EXPECT_EQ(DealingFor(whole.Data(), {}).by, Dealing::kRows);
  EXPECT_EQ(DealingFor(soft.Data(), binary).by, Dealing::kRows);
  EXPECT_EQ(DealingFor(grouped.Data(), binary).by, Dealing::kGroups);
}

TEST(Folds, SpreadEachClassEvenlyAndNeverHoldOutAWholeOne) {
  Table table;
  for (int i = 0; i < 100; ++i) table.labels.push_back(i % 10 == 3 ? 1 : 0);
  for (const Fold& fold : MakeFolds(table.Data(), 5, {Dealing::kClasses})) {
    EXPECT_EQ(table.Count(fold.held_out, 0), 18);
    EXPECT_EQ(table.Count(fold.held_out, 1), 2);
  }
  EXPECT_EQ(table.Count(HoldOut(table.Data(), 0.3, {Dealing::kClasses}).held_out, 1), 3);

  Table rare{{0, 1, 2, 2, 2, 2, 3}};
  const Fold fold = HoldOut(rare.Data(), 0.9, {Dealing::kClasses});
  for (const float label : {0, 1, 2, 3}) EXPECT_EQ(rare.Count(fold.training, label), 1);
}

TEST(Folds, KeepAGroupTogetherWhereverItsRowsLie) {
  Table table = Noisy(60);
  for (int i = 0; i < 60; ++i) table.queries.push_back(-5 * (i % 12));
  for (const Fold& fold : MakeFolds(table.Data(), 4, {Dealing::kGroups})) {
    std::set<int64_t> groups;
    for (const int64_t row : fold.held_out) groups.insert(table.queries[row]);
    EXPECT_THAT(groups, SizeIs(3));
    EXPECT_THAT(fold.held_out, SizeIs(15));
  }
}

TEST(Folds, TakeRowsOfWeightZeroAsAbsent) {
  Table plain = Noisy(30);
  Table padded = Noisy(60);
  for (int i = 0; i < 60; ++i) padded.weights.push_back(i % 2);
  Fold expected = HoldOut(plain.Data(), 0.2, {});
  for (int64_t& row : expected.training) row = 2 * row + 1;
  for (int64_t& row : expected.held_out) row = 2 * row + 1;
  const Fold fold = HoldOut(padded.Data(), 0.2, {});
  EXPECT_EQ(fold.training, expected.training);
  EXPECT_EQ(fold.held_out, expected.held_out);
}

TEST(Folds, ThatCannotBeFilledAreRefused) {
  Table table{{1, 2, 3}, {}, {8, 8, 9}};
  const Dataset data = table.Data();
  EXPECT_THAT([&] { MakeFolds(data, 3, {Dealing::kGroups}); }, FailsWith("2 group(s)", "3 folds"));
  EXPECT_THAT([&] { MakeFolds(data, 1, {}); }, FailsWith("at least 2"));
  EXPECT_THAT([&] { HoldOut(data, 0.01, {}); }, FailsWith("too few"));
  EXPECT_THAT([&] { HoldOut(data, 1, {}); }, FailsWith("below 1"));
}

// With eta=0 each fold predicts its training mean: 6 against 0 and 2, then 1 against 3 and 9.
TEST(CrossValidation, GivesTheMeanAndTheStandardDeviation) {
  Table table{{0, 2, 3, 9}};
  const std::vector<Fold> folds = {{{2, 3}, {0, 1}}, {{0, 1}, {2, 3}}};
  const auto history = CrossValidate(table.Data(), folds, {{"eta", "0"}, {"eval_metric", "mae"}},
                                     {.rounds = 3, .score_training = true});
  ASSERT_THAT(history, SizeIs(3));
  ASSERT_THAT(history, Each(SizeIs(2)));
  const auto fields = [](const Score& score) {
    return std::tuple(score.data, score.metric, score.value, score.spread);
  };
  EXPECT_EQ(fields(history[2][0]), std::tuple("train", "mae", 2.0, 1.0));
  EXPECT_EQ(fields(history[2][1]), std::tuple("valid", "mae", 5.0, 0.0));
}

TEST(CrossValidation, StopsWhereTheMeanOfSeparateRunsSaysTo) {
  constexpr int kRounds = 400;
  constexpr int kPatience = 3;
  Table table = Noisy(200);
  const Dataset data = table.Data();
  const Parameters parameters = {{"eta", "0.02"}, {"max_depth", "5"}};
  const std::vector<Fold> folds = MakeFolds(data, 4, {});
  std::vector<double> means(kRounds);
  for (const Fold& fold : folds) {
    Booster booster(data.Part(fold.training), parameters);
    booster.AddValidation("valid", data.Part(fold.held_out));
    booster.Train({.rounds = kRounds, .on_round = [&](int64_t done, auto scores) {
                     means[done - 1] += scores[0].value / 4;
                   }});
  }
  int best = 0;
  for (int at = 1; at < kRounds && at - best <= kPatience; ++at) {
    if (means[at] < means[best]) best = at;
  }
  ASSERT_GT(best, 16 * kPatience);  // or the folds would go a round at a time anyway
  ASSERT_LT(best + kPatience, kRounds - 1);

  int64_t last = 0;
  const auto history = CrossValidate(
      data, folds, parameters,
      {.rounds = kRounds, .early_stop = kPatience, .on_round = [&](int64_t done, auto /*means*/) {
         EXPECT_EQ(done, ++last);
       }});
  EXPECT_EQ(last, best + 1 + kPatience);
  ASSERT_THAT(history, SizeIs(best + 1));
  for (int at = 0; at <= best; ++at) EXPECT_DOUBLE_EQ(history[at][0].value, means[at]);
}

TEST(CrossValidation, TrainsThoughAFoldLacksAClass) {
  Table table{{10, 10, 10, 20, 20, 20, 30}};
  const Dataset data = table.Data();
  const auto history = CrossValidate(data, MakeFolds(data, 3, {Dealing::kClasses}),
                                     {{"objective", "multi:softprob"}}, {.rounds = 2});
  EXPECT_TRUE(std::isfinite(history.at(1).at(0).value));
}

TEST(CrossValidation, LeavesOutAFoldWhoseMetricIsUndefinedAndWarnsOnce) {
  Table table{{0, 0, 0, 1, 1, 1}};
  const std::vector<Fold> folds = {{{1, 2, 3, 4}, {0, 5}}, {{2, 3}, {0, 1}}, {{2, 3}, {4, 5}}};
  std::vector<std::string> warnings;
  const Host host{.log = [&](LogLevel level, std::string_view message) {
    if (level == LogLevel::kWarning) warnings.emplace_back(message);
  }};
  const auto history = CrossValidate(
      table.Data(), folds,
      {{"objective", "binary:logistic"}, {"eval_metric", "auc"}, {"min_child_weight", "0"}},
      {.rounds = 1}, host);
  EXPECT_EQ(history.at(0).at(0).value, 1);
  EXPECT_THAT(warnings, ElementsAre(testing::HasSubstr("auc is undefined")));
}

TEST(CrossValidation, EndsWhenAStopIsRequested) {
  Table table = Noisy(20);
  const Dataset data = table.Data();
  std::stop_source source;
  const auto stop_at_three = [&](int64_t done, auto /*means*/) {
    if (done == 3) source.request_stop();
  };
  EXPECT_THAT(CrossValidate(data, MakeFolds(data, 2, {}), {},
                            {.on_round = stop_at_three, .stop = source.get_token()}),
              SizeIs(3));
}

}  // namespace
}  // namespace graft::test
