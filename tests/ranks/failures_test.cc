// What goes wrong on one rank ends the work on all, with its cause.
#include <cmath>

#include "ranks/ranks.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;

// Trains on 3 ranks, after spoil(rank, its table, its settings).
template <class Spoil>
std::vector<std::string> Errors(Split split, const Spoil& spoil) {
  const Table whole = Mixed(600, 2);
  return ErrorsOnRanks(3, split, [&](const Host& host, int rank) {
    Table table = split == Split::kRows ? RowsOf(whole, 200 * rank, 200 * rank + 200)
                                        : ShareOf(whole, split, rank, 3);
    std::string settings = "objective=binary:logistic";
    spoil(rank, table, settings);
    Booster(ToDataset(table), Parse(settings), host).Train({.rounds = 2});
  });
}

TEST(RanksFail, AtABadLabelOnOne) {
  const auto errors = Errors(Split::kRows, [](int rank, Table& table, std::string&) {
    if (rank == 2) table.targets[0][7] = 5;
  });
  EXPECT_THAT(errors, Each(HasSubstr("the label of row 7 is 5")));
  EXPECT_THAT(errors[0], testing::StartsWith("rank 2: "));
}

TEST(RanksFail, AtParametersThatDiffer) {
  EXPECT_THAT(Errors(Split::kRows,
                     [](int rank, Table&, std::string& settings) {
                       settings += rank == 1 ? " learning_rate=0.1" : " eta=0.2";
                     }),
              Each(HasSubstr("rank 0 has eta=0.2 and rank 1 has eta=0.1")));
}

TEST(RanksFail, AtColumnsThatDiffer) {
  EXPECT_THAT(Errors(Split::kRows,
                     [](int rank, Table& table, std::string&) {
                       if (rank == 1) table = ColumnsOf(table, 0, 17, true);
                     }),
              Each(HasSubstr("the ranks' columns differ: there are 17 here, but 18 on another")));
}

TEST(RanksFail, ByColumnsAtNamesThatDoNotAddUp) {
  const std::vector<float> cells{1, 2, 3, 4};
  const auto errors = ErrorsOnRanks(3, Split::kColumns, [&](const Host& host, int rank) {
    host.team.Together([&] {
      const std::vector<Column> names(rank == 1 ? 3 : 2);
      AllColumns(Dataset::Dense({cells.data(), 2, 2}, {}, names), host);
    });
  });
  EXPECT_THAT(errors, Each(HasSubstr("3 columns are described, but the data has 2")));
}

TEST(RanksFail, AtWeightsThatOnlySomeHave) {
  EXPECT_THAT(Errors(Split::kRows,
                     [](int rank, Table& table, std::string&) {
                       if (rank == 1) table.weights.assign(200, 2);
                     }),
              Each(HasSubstr("rank 0 has 0 column(s) of weights, but rank 1 has 1")));
}

TEST(RanksFail, ByColumnsAtOtherRowsOrOtherLabels) {
  EXPECT_THAT(Errors(Split::kColumns,
                     [](int rank, Table& table, std::string&) {
                       if (rank == 1) table = RowsOf(table, 0, 599);
                     }),
              Each(HasSubstr("rank 0 has 600 and rank 1 has 599")));
  EXPECT_THAT(Errors(Split::kColumns,
                     [](int rank, Table& table, std::string&) {
                       if (rank == 2) table.targets[0][0] = 1 - table.targets[0][0];
                     }),
              Each(HasSubstr("the labels are not those of rank 0")));
}

TEST(RanksFail, AtAMethodThatNeedsAllTheRows) {
  EXPECT_THAT(Errors(Split::kRows,
                     [](int, Table& table, std::string& settings) {
                       table.columns.clear();
                       settings += " tree_method=exact";
                     }),
              Each(AllOf(HasSubstr("grow_colmaker"), HasSubstr("split by rows"))));
}

TEST(RanksFail, WhenNoneHasRows) {
  EXPECT_THAT(
      Errors(Split::kRows, [](int, Table& table, std::string&) { table = RowsOf(table, 0, 0); }),
      Each(HasSubstr("no rows")));
}

TEST(RanksFail, AtTheHostsOwnErrorInTheMiddleOfARunAndCanThenTrainAgain) {
  const Table table = Mixed(600);
  const Model expected = Booster(ToDataset(table), {}).Train({.rounds = 3});
  OnRanks(3, Split::kRows, [&](const Host& host, int rank) {
    const Dataset data = ToDataset(ShareOf(table, Split::kRows, rank, 3));
    const auto give_up = [&](int64_t rounds, auto) {
      if (rank == 2 && rounds == 2) throw std::runtime_error("no more");
    };
    EXPECT_THAT([&] { Booster(data, {}, host).Train({.rounds = 3, .on_round = give_up}); },
                testing::ThrowsMessage<std::exception>(HasSubstr("no more")));
    EXPECT_TRUE(SameFile(Booster(data, {}, host).Train({.rounds = 3}), expected));
  });
}

TEST(RanksFail, AtAnErrorOnOneAfterAllHaveHandledAnother) {
  const auto errors = ErrorsOnRanks(2, Split::kRows, [](const Host& host, int rank) {
    EXPECT_THROW(Booster(ToDataset(Grid()), {{"max_dept", "3"}}, host), Error);
    if (rank == 1) throw std::runtime_error("no more");
  });
  EXPECT_THAT(errors, testing::ElementsAre("rank 1: no more", "no more"));
}

TEST(RanksFail, ByColumnsAtSparseRowsThatMayBeShifted) {
  const Model model = Booster(ToDataset(Grid()), {}).Train({.rounds = 1});
  const auto errors = ErrorsOnRanks(2, Split::kColumns, [&](const Host& host, int rank) {
    const Table own = ColumnsOf(Grid(), 2 * rank, 2 * rank + 1, true);
    Scorer(model, {}, host).Predict(ToDataset(own, {Layout::kCsrWithoutMissing}));
  });
  EXPECT_THAT(errors, Each(HasSubstr("2 columns between them, but the model has 3")));
}

TEST(RanksFail, WhenTheyMakeDifferentCalls) {
  const auto errors = ErrorsOnRanks(2, Split::kRows, [](const Host& host, int rank) {
    Booster booster(ToDataset(Grid()), {}, host);
    for (int round = 0; round <= rank; ++round) booster.Boost();
  });
  EXPECT_THAT(errors, Each(HasSubstr("out of step")));
}

TEST(RanksStop, TogetherWhenOneIsAskedTo) {
  OnRanks(2, Split::kRows, [](const Host& host, int rank) {
    std::stop_source stop;
    const auto ask = [&](int64_t rounds, auto) {
      if (rank == 1 && rounds == 2) stop.request_stop();
    };
    Booster booster(ToDataset(Grid()), {}, host);
    EXPECT_EQ(booster.Train({.rounds = 9, .on_round = ask, .stop = stop.get_token()}).rounds(), 2);
  });
}

}  // namespace
}  // namespace graft::test
