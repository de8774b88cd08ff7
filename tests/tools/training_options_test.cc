// The columns that are not features, --config, --continue, rows held out, and `graft cv`.
#include <cmath>

#include "graft/model.h"
#include "support/command.h"

namespace graft::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;
using testing::StartsWith;

using Targets = CommandTest;
using Config = CommandTest;
using Continuing = CommandTest;
using HoldingOut = CommandTest;
using Cv = CommandTest;

constexpr const char* kSteps = "x,y\n1,2\n2,2\n3,8\n4,8\n";

// A hundred rows in twenty groups `q`. One in ten has the class `c` "rare".
std::string Hundred() {
  std::string csv = "x,q,c,y\n";
  for (int i = 0; i < 100; ++i) {
    csv += std::to_string(i) + ",g" + std::to_string(i % 20) +
           (i % 10 == 0 ? ",rare," : ",usual,") + std::to_string(i * 7 % 3) + "\n";
  }
  return csv;
}

TEST_F(Targets, SeveralLabelsNameThePredictionsAndAreRemembered) {
  Write("train.csv", "a,id,x,b\n1,u,1,10\n3,v,2,30\n");
  Output("train train.csv --label b --label a --ignore id --model model.json" + kFit);
  EXPECT_EQ(LoadModel(folder() / "model.json").columns, std::vector<Column>{{"x"}});
  EXPECT_EQ(Output("predict train.csv --model model.json"), "b,a\n10,1\n30,3\n");
  EXPECT_EQ(Output("eval train.csv --model model.json"), "rmse 0\n");
  ExpectError("train train.csv --label a --label a --model m.json", {"--label a", "another use"});
  ExpectError("train train.csv --label a --ignore di --model m.json", {"\"di\""});
}

// Less the offsets, the labels are 2 and 8.
TEST_F(Targets, AnOffsetIsAddedAndIsAskedForByName) {
  Fit("x,start,y\n1,100,102\n2,10,18\n", "--offset start");
  Write("test.csv", "start,other,x\n0,1,1\n1000,2,2\n");
  ExpectPredictions("test.csv", {2, 1008});
  ExpectPredictions("test.csv --offset other", {3, 10});
  Write("lacking.csv", "x,y\n1,2\n");
  Write("lacking.svm", "2 0:1\n");
  ExpectError("predict lacking.csv --model model.json", {"lacking.csv", "\"start\""});
  ExpectError("predict lacking.svm --model model.json", {"lacking.svm", "\"start\""});
  ExpectError("eval lacking.csv --model model.json", {"lacking.csv", "\"start\""});
  ExpectError("train train.csv --label y --offset start --valid lacking.csv --model m.json",
              {"lacking.csv", "\"start\""});
}

// Six claims in three years, so two a year, before any tree has learnt anything.
TEST_F(Targets, APoissonModelWithAnOffsetFitsTheRate) {
  Write("train.csv", "x,years,y\n1,0,1\n1,0.69314718,5\n");
  Output("train train.csv --label y --offset years --model model.json objective=count:poisson");
  ExpectPredictions("train.csv", {2, 4});
}

TEST_F(Targets, QueriesAreGroupedByIdAndPredictedInTheFilesOrder) {
  Write("mixed.csv", "q,x,y\nhats,1,0\nshoes,4,2\nhats,3,1\nshoes,2,0\n");
  Write("sorted.csv", "q,x,y\n7,1,0\n7,3,1\n5,4,2\n5,2,0\n");
  Output("train mixed.csv --label y --qid q --model model.json" + kFit);
  Output("train sorted.csv --label y --qid q --model sorted.json" + kFit);
  EXPECT_EQ(Read("model.json"), Read("sorted.json"));
  EXPECT_EQ(LoadModel(folder() / "model.json").objective, "rank:ndcg");
  const auto mixed = Lines(Output("predict mixed.csv --model model.json"));
  const auto sorted = Lines(Output("predict sorted.csv --model model.json"));
  EXPECT_THAT(mixed, ElementsAre("prediction", sorted[1], sorted[3], sorted[2], sorted[4]));
  EXPECT_GT(std::stod(mixed[2]), std::stod(mixed[1]));

  // The first query is ranked rightly, and the second not.
  Write("test.csv", "q,x,y\na,4,1\nb,4,0\na,1,0\nb,1,1\n");
  EXPECT_EQ(Output("eval test.csv --model model.json eval_metric=ndcg@1"), "ndcg@1 0.5\n");
  Write("lacking.csv", "x,y\n1,0\n");
  ExpectError("eval lacking.csv --model model.json", {"lacking.csv", "\"q\""});
}

TEST_F(Targets, BoundsTrainASurvivalModelAndAreRemembered) {
  Write("train.csv", "x,from,to\n1,1,3\n1,,3\n2,50,\n2,40,inf\n");
  const std::string train = "train train.csv --model model.json --label-lower from";
  ExpectError(train, {"--label-upper"});
  Output(train + " --label-upper to min_child_weight=0");
  EXPECT_EQ(LoadModel(folder() / "model.json").objective, "survival:aft");
  EXPECT_EQ(Output("eval train.csv --model model.json eval_metric=interval-regression-accuracy"),
            "interval-regression-accuracy 1\n");
}

TEST_F(Config, GivesOptionsAndParametersBeneathTheCommandLines) {
  Write("train.csv", "x,id,w,y\n1,a,1,2\n2,b,1,8\n");
  Write("run.conf",
        "# one file for train and cv\r\nlabel = y\r\nignore = id\nignore=w\nmodel = model.json\n"
        "rounds = 7\nfolds = 2\n\nlearning_rate = 0.5  # an alias\nmax_depth = 2\n");
  Output("train train.csv --config run.conf --rounds 3 eta=0.25");
  const Model model = LoadModel(folder() / "model.json");
  EXPECT_EQ(model.rounds(), 3);
  EXPECT_EQ(model.columns.size(), 1);
  EXPECT_THAT(model.parameters, Contains(Pair("eta", "0.25")));
  EXPECT_THAT(model.parameters, Contains(Pair("max_depth", "2")));
  EXPECT_THAT(Output("cv train.csv --config run.conf"), StartsWith("rounds 7\n"));
}

TEST_F(Config, HasItsMistakesNamed) {
  Write("train.csv", kSteps);
  const std::string train = "train train.csv --label y --config run.conf --model ";
  ExpectError(train + "m.json", {"--config run.conf"});
  Write("run.conf", "rounds 5\n");
  ExpectError(train + "m.json", {"--config run.conf", "rounds 5"});
  Write("run.conf", "rounds = many\n");
  ExpectError(train + "m.json", {"--config run.conf", "many"});
  Write("run.conf", "max_dept = 3\n");
  ExpectError(train + "m.json", {"max_dept", "max_depth"});
  ExpectError(train + "run.conf", {"would replace"});
}

TEST_F(Continuing, GivesTheModelOfOneLongerRun) {
  Write("train.csv", Hundred());
  const std::string train = "train train.csv --label y --ignore q subsample=0.5 eta=0.1";
  Output(train + " --rounds 12 --model whole.ubj");
  Output(train + " --rounds 5 --model part.ubj");
  Output("train train.csv --continue part.ubj --rounds 7 --model part.ubj");
  EXPECT_EQ(Read("part.ubj"), Read("whole.ubj"));
}

TEST_F(Continuing, UnderUpdateRevisesTheRoundsThatThereAre) {
  Fit(kSteps);
  Write("later.csv", "x,y\n1,1\n4,11\n");
  Output(
      "train later.csv --continue model.json --model model.json process_type=update "
      "updater=refresh");
  EXPECT_EQ(LoadModel(folder() / "model.json").rounds(), 1);
  ExpectPredictions("later.csv", {1, 11});
}

TEST_F(HoldingOut, ABadLabelIsNamedByItsRowInTheFileWhereverItIsDealt) {
  Write("train.csv", "x,y\n1,1\n2,1\n3,1\n4,1\n5,-2\n6,1\n");
  for (int seed = 0; seed < 4; ++seed) {
    const std::string words =
        " train.csv --label y objective=count:poisson seed=" + std::to_string(seed);
    ExpectError("train" + words + " --hold-out 0.5 --model m.json", {"row 5 is -2"});
    ExpectError("cv" + words, {"row 5 is -2"});
  }
}

TEST_F(HoldingOut, ServesEarlyStoppingAndSaysHow) {
  Write("train.csv", Hundred());
  const auto said = [&](const std::string& words) {
    const Outcome outcome = Graft("train train.csv --model model.json " + words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err;
  };
  ExpectHolds(said("--label y --ignore q --early-stop 2 seed=3"),
              {"holding out 20 of 100 rows at random, with seed=3", "held-out-rmse", "the best"});
  ExpectHolds(said("--label c --ignore q --hold-out 0.3"), {"30 of 100 rows by class"});
  ExpectHolds(said("--label y --qid q --early-stop 2"), {"20 of 100 rows by whole groups"});
  EXPECT_THAT(said("--label y --early-stop 2 --valid train.csv"), Not(HasSubstr("holding")));
}

TEST_F(HoldingOut, KeepsThoseRowsFromTheTrees) {
  Fit(Hundred(), "--hold-out 0.25");
  EXPECT_EQ(LoadModel(folder() / "model.json").trees[0].cover[0], 75);
}

// Each fold predicts the mean of the other three rows, and is off by 4, 4, 4 and 12.
TEST_F(Cv, GivesTheMeanAndTheSpreadAndEveryRound) {
  Write("train.csv", "x,y\n1,0\n1,0\n1,0\n1,12\n");
  EXPECT_EQ(Output("cv train.csv --label y --folds 4 --rounds 2 --output rounds.csv"),
            "rounds 2\nrmse 6 +/- 3.46\n");
  const std::vector<std::string> lines = Lines(Read("rounds.csv"));
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[0], "round,train-rmse-mean,train-rmse-std,valid-rmse-mean,valid-rmse-std");
  EXPECT_THAT(lines[2], testing::EndsWith(",6,3.46410162"));
  EXPECT_THAT(Output("cv train.csv --label y --folds 4 --early-stop 3"), StartsWith("rounds 1\n"));
  ExpectError("cv train.csv --label y", {"train.csv", "4 row(s)", "5 folds"});
}

TEST_F(Cv, TrainsThoughAFoldLacksAClass) {
  Write("train.csv", "x,y\n1,ash\n2,ash\n3,elm\n4,elm\n5,oak\n");
  const Outcome outcome = Graft("cv train.csv --label y --folds 2 --rounds 3");
  EXPECT_THAT(outcome.out, StartsWith("rounds 3\nmlogloss "));
  EXPECT_THAT(outcome.err, HasSubstr("2 folds by class"));
}

}  // namespace
}  // namespace graft::test
