// However the data is split, the ranks end with the bytes of one process.
#include "graft/validation.h"
#include "ranks/ranks.h"
#include "training/checkpoints.h"
#include "training/drawn_case.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

class Ranks : public TrainingTest {
 protected:
  // Every other rank is on the CPU.
  static Parameters For(int rank, const std::string& settings) {
    return On(settings + (rank % 2 == 1 ? " device=cpu" : ""));
  }

  void ExpectSameModel(const Table& table, const std::string& settings, Split split, int ranks,
                       Form form = {}, const Paging& paging = {}) const {
    constexpr int64_t kRounds = 3;
    const Model expected = Train(ToDataset(table, form), settings + " device=cpu", kRounds);
    OnRanks(ranks, split, [&](const Host& host, int rank) {
      const Table share = ShareOf(table, split, rank, ranks);
      const Dataset data = ToDataset(share, share.rows() < 20 ? Form{} : form);
      Booster booster(rank < 2 ? data.Paged(paging) : data, For(rank, settings), host);
      EXPECT_TRUE(SameFile(booster.Train({.rounds = kRounds}), expected)) << "rank " << rank;
    });
  }

  void ExpectSameOnEachDraw(Split split) const {
    for (int seed = 0; seed < CountDraws(40) && !HasFailure(); ++seed) {
      const Case drawn(seed);
      SCOPED_TRACE(testing::Message() << "draw " << seed << ":" << drawn.settings);
      ExpectSameModel(drawn.table, drawn.settings, split, std::array{2, 3, 5}[seed % 3], drawn.form,
                      drawn.paging);
    }
  }

  static std::vector<double> Values(std::span<const Score> scores) {
    std::vector<double> values;
    for (const Score& score : scores) values.push_back(score.value);
    return values;
  }
};
GRAFT_ON_EACH_DEVICE(Ranks);

TEST_P(Ranks, ByRowsGiveOneProcesssModelUnderAnyParameters) { ExpectSameOnEachDraw(Split::kRows); }

TEST_P(Ranks, ByColumnsGiveOneProcesssModelUnderAnyParameters) {
  ExpectSameOnEachDraw(Split::kColumns);
}

TEST_P(Ranks, FindTheSameCutsFromASampleOfManyRows) {
  const Table table =
      Generate({.rows = 400'000, .kinds = {{.count = 2}, {.missing = 0.1, .zeros = 0.5}}});
  for (const Layout layout : {Layout::kRowMajor, Layout::kCsrWithoutZeros}) {
    ExpectSameModel(table, "max_depth=4", Split::kRows, 3, {layout, 2});
  }
}

// Only the last rank's rows show that two of the columns clash.
TEST_P(Ranks, AgreeOnWhichColumnsShareASlot) {
  for (const Split split : {Split::kRows, Split::kColumns}) {
    ExpectSameModel(Exclusive(2000), "", split, 3);
    ExpectSameModel(Exclusive(2000), "tree_method=approx", split, 3);
  }
}

TEST_P(Ranks, AgreeOnEachLevelOfASymmetricTree) {
  for (const Split split : {Split::kRows, Split::kColumns}) {
    ExpectSameModel(Mixed(2000), "grow_policy=symmetric gamma=4 colsample_bynode=0.8", split, 3);
  }
}

TEST_P(Ranks, MayStoreTheirRowsDifferently) {
  const Table table = Mixed(3000);
  const Model expected = Train(table, "", 3);
  OnRanks(2, Split::kRows, [&](const Host& host, int rank) {
    const Form form{rank == 0 ? Layout::kColumnMajor : Layout::kCsrWithoutMissing};
    Booster booster(ToDataset(ShareOf(table, Split::kRows, rank, 2), form), On(""), host);
    EXPECT_TRUE(SameFile(booster.Train({.rounds = 3}), expected));
  });
}

TEST_P(Ranks, ScoreEveryMetricAsOneProcessDoes) {
  Table ranked = Mixed(900, 2);
  for (int64_t row = 0; row < 900; ++row) ranked.queries.push_back(row / 13);
  Table positive = Mixed(900);
  for (float& label : positive.targets[0]) label = std::exp(label / 4);
  positive.weights.assign(900, 0.3F);
  const std::pair<Table, std::string> cases[] = {
      {positive,
       "objective=reg:gamma "
       "eval_metric=rmse,mae,rmsle,mape,mphe,poisson-nloglik,gamma-nloglik,gamma-deviance,tweedie-"
       "nloglik@1.3"},
      {positive, "objective=reg:quantileerror quantile_alpha=0.2,0.7"},
      {positive, "objective=reg:expectileerror expectile_alpha=0.2,0.7"},
      {positive, "objective=survival:cox"},
      {positive, "objective=survival:aft eval_metric=aft-nloglik,interval-regression-accuracy"},
      {Mixed(900, 2), "objective=binary:logistic eval_metric=logloss,error,auc,aucpr,ams@0.3,map"},
      {Mixed(900, 4), "objective=multi:softprob eval_metric=mlogloss,merror,auc,aucpr"},
      {ranked, "objective=rank:ndcg eval_metric=ndcg@5,map-,pre@3,auc,aucpr"}};
  for (const auto& [whole, words] : cases) {
    const Table& table = whole;
    const std::string& settings = words;
    SCOPED_TRACE(settings);
    const Model model = Train(table, settings, 2);
    const auto expected = Values(Scorer(model, On(""), host_).Evaluate(ToDataset(table)));
    for (const Split split : {Split::kRows, Split::kColumns}) {
      OnRanks(3, split, [&](const Host& host, int rank) {
        const Scorer scorer(model, For(rank, ""), host);
        EXPECT_EQ(Values(scorer.Evaluate(ToDataset(ShareOf(table, split, rank, 3)))), expected)
            << settings;
      });
    }
  }
}

TEST_P(Ranks, StopEarlyOnTheSameHeldOutRowsAndDealTheSameFolds) {
  const Table table = Mixed(1200, 3);
  const std::string settings = "objective=multi:softprob eta=1";
  const auto run = [&](const Dataset& data, const Parameters& parameters, const Host& host) {
    const Dealing dealing = DealingFor(data, parameters, host);
    const Fold fold = HoldOut(data, 0.2, dealing, host);
    Booster booster(data.Part(fold.training), parameters, host);
    booster.AddValidation("held", data.Part(fold.held_out));
    const Model model = booster.Train({.rounds = 50, .early_stop = 2});
    const auto folds = MakeFolds(data, 3, dealing, host);
    return std::pair(model,
                     Values(CrossValidate(data, folds, parameters, {.rounds = 2}, host).back()));
  };
  const auto expected = run(ToDataset(table), On(settings), host_);
  ASSERT_LT(expected.first.rounds(), 40);
  for (const Split split : {Split::kRows, Split::kColumns}) {
    OnRanks(3, split, [&](const Host& host, int rank) {
      const auto [model, means] =
          run(ToDataset(ShareOf(table, split, rank, 3)), For(rank, settings), host);
      EXPECT_TRUE(SameFile(model, expected.first));
      EXPECT_EQ(means, expected.second);
    });
  }
}

TEST_P(Ranks, ResumeOneProcesssCheckpointAndMakeTheSameOne) {
  Table table = Mixed(900, 2);
  for (int64_t row = 0; row < table.rows(); ++row) table.queries.push_back(row / 20);
  const std::string settings = "subsample=0.7 lambdarank_unbiased=true";
  const Model whole = Train(table, settings, 6);
  Booster alone(ToDataset(table), Parse(settings));
  const Model checkpoint = StopAfter(3, alone, Rounds(6));
  for (const Split split : {Split::kRows, Split::kColumns}) {
    OnRanks(3, split, [&](const Host& host, int rank) {
      const Dataset share = ToDataset(ShareOf(table, split, rank, 3));
      Booster begun(share, For(rank, settings), host);
      EXPECT_TRUE(SameFile(StopAfter(3, begun, Rounds(6)), checkpoint));
      EXPECT_TRUE(
          SameFile(Booster(share, For(rank, settings), checkpoint, host).Resume(Rounds(6)), whole));
    });
  }
}

TEST_P(Ranks, GoOnFromAModel) {
  const Table table = Mixed(900);
  const Model start = Train(table, "subsample=0.8", 2);
  for (const Split split : {Split::kRows, Split::kColumns}) {
    OnRanks(3, split, [&](const Host& host, int rank) {
      Booster booster(ToDataset(ShareOf(table, split, rank, 3)), For(rank, ""), start, host);
      EXPECT_TRUE(
          SameFile(booster.Train({.rounds = 4}), Train(table, "subsample=0.8 device=cpu", 4)));
    });
  }
}

TEST_P(Ranks, PredictByColumnsAsOneProcessDoes) {
  const std::pair<Table, std::string> cases[] = {
      {Mixed(700, 4), "objective=multi:softprob"},
      {Mixed(700, 4), "objective=multi:softmax max_depth=9"},
      {Mixed(700, 0, 3), "multi_strategy=multi_output_tree"}};
  for (const auto& [whole, settings] : cases) {
    const Table& table = whole;
    const Model model = Train(table, settings, 4);
    const std::vector<float> expected = Predict(model, table);
    OnRanks(3, Split::kColumns, [&](const Host& host, int rank) {
      const Form form{rank == 0 ? Layout::kCsrWithoutMissing : Layout::kRowMajor, 1 + rank};
      const Dataset data = ToDataset(ShareOf(table, Split::kColumns, rank, 3), form);
      EXPECT_TRUE(SameBits(Scorer(model, For(rank, ""), host).Predict(data), expected));
    });
  }
}

TEST_P(Ranks, MakeAFixedNumberOfCallsALevelAndSendOnlyTheTreesColumns) {
  const Table table = Generate({.rows = 20'000, .kinds = {{.count = 20}}});
  const auto of_a_round = [&](const std::string& settings) {
    Traffic traffic;
    OnRanks(2, Split::kRows, [&](const Host& host, int rank) {
      Booster booster(ToDataset(ShareOf(table, Split::kRows, rank, 2)), On(settings), host);
      booster.Boost();
      const Traffic before = host.team.traffic();
      booster.Boost();
      const Traffic after = host.team.traffic();
      if (rank == 0) traffic = {after.calls - before.calls, after.bytes - before.bytes};
    });
    return traffic;
  };
  const Traffic deep = of_a_round("max_depth=6");
  EXPECT_EQ(deep.calls - of_a_round("max_depth=5").calls,
            of_a_round("max_depth=3").calls - of_a_round("max_depth=2").calls);
  // The root, and one child of each of up to 31 parents, at no more than a word a bin.
  EXPECT_LT(deep.bytes, 32 * 20 * 256 * 8 + 10'000);
  EXPECT_LT(of_a_round("max_depth=6 colsample_bytree=0.25").bytes, deep.bytes / 2);
}

TEST(ColumnsOfRanks, StartWithTheirRankButAModelKeepsThePlainNamesThatAreUnique) {
  const Table table =
      Generate({.rows = 300, .kinds = {{.count = 5}, {.values = 4, .categorical = true}}});
  OnRanks(3, Split::kColumns, [&](const Host& host, int rank) {
    Table own = ColumnsOf(table, 2 * rank, 2 * rank + 2, rank == 0);
    own.columns[0].name = "age";
    own.columns[1].name = std::string(1, static_cast<char>('a' + rank));
    const Dataset data = ToDataset(own);
    const auto names = [](const std::vector<Column>& columns) {
      std::vector<std::string> all;
      all.reserve(columns.size());
      for (const Column& column : columns)
        all.push_back(column.name + (column.categorical ? "*" : ""));
      return all;
    };
    EXPECT_THAT(names(AllColumns(data, host)),
                ElementsAre("0.age", "0.a", "1.age", "1.b", "2.age", "2.c*"));
    const Model model = Booster(data, {}, host).Train({.rounds = 2});
    EXPECT_THAT(names(model.columns), ElementsAre("0.age", "a", "1.age", "b", "2.age", "c*"));
    EXPECT_TRUE(SameBits(
        Scorer(model, {}, host).Predict(data),
        Scorer(Booster(ToDataset(table), {}).Train({.rounds = 2})).Predict(ToDataset(table))));
  });
}

}  // namespace
}  // namespace graft::test
