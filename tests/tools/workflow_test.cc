// Training, predicting and evaluating, from files.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdlib>

#include "graft/model.h"
#include "graft/scorer.h"
#include "support/command.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Train = CommandTest;
using Predict = CommandTest;
using Eval = CommandTest;

constexpr const char* kSteps = "x,y\n1,2\n2,2\n3,8\n4,8\n";
constexpr const char* kThreeClasses = "x,y\n1,oak\n2,\"ash, \"\"white\"\"\"\n3,elm\n";

std::string Grid(int rows) {
  std::string csv = "a,b,y\n";
  for (int i = 0; i < rows; ++i) {
    const int a = i % 17;
    const int b = 7 * i % 23;
    csv += std::to_string(a) + "," + std::to_string(b) + "," + std::to_string(a * b) + "\n";
  }
  return csv;
}

TEST_F(Train, RunsAHundredRoundsOfSquaredErrorAndSaysSo) {
  Write("train.csv", Grid(200));
  const Outcome outcome = Graft("train train.csv --label y --model model.json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  ExpectHolds(outcome.err, {"reg:squarederror", "round 100/100  train-rmse ", "model.json"});
  EXPECT_EQ(LoadModel(folder() / "model.json").rounds(), 100);
}

TEST_F(Train, KeepsALongRunsLogShortAndPlain) {
  Write("train.csv", kSteps);
  const Outcome outcome = Graft("train train.csv --label y --model model.json --rounds 1234");
  EXPECT_LT(Lines(outcome.err).size(), 40);
  EXPECT_THAT(outcome.err, HasSubstr("round 1234/1234"));
  EXPECT_EQ(outcome.err.find_first_of("\r\x1b"), std::string::npos);
}

TEST_F(Train, DrawsABarOnATerminal) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal < 0) GTEST_SKIP() << "there are no pseudo-terminals here";
  ASSERT_EQ(unlockpt(terminal), 0);
  Fit(kSteps, std::string("2>") + ptsname(terminal));
  std::string shown;
  std::array<char, 256> chunk{};
  for (ssize_t count = 0; (count = read(terminal, chunk.data(), chunk.size())) > 0;) {
    shown.append(chunk.data(), count);
  }
  close(terminal);
  EXPECT_THAT(shown, HasSubstr("[====================] 1/1  train-rmse "));
}

TEST_F(Train, WritesTheSameBytesWithAnyThreads) {
  Write("train.csv", Grid(20'000));
  const std::string train = "train train.csv --label y --rounds 3 subsample=0.5";
  Output(train + " --threads 1 --model one.json");
  Output(train + " --threads 7 --model seven.json");
  EXPECT_EQ(Read("one.json"), Read("seven.json"));
}

TEST_F(Train, WeighsRows) {
  Fit("x,w,y\n1,3,0\n1,1,8\n2,1,5\n", "--weight w");
  Write("test.csv", "x\n1\n2\n");
  ExpectPredictions("test.csv", {2, 5});
}

TEST_F(Train, ReadsNumbersAsCategoriesWhenAsked) {
  Fit("zip,y\n10,0\n20,6\n30,0\n", "--categorical zip max_depth=1");
  Write("test.csv", "zip\n30\n20\n10\n");
  ExpectPredictions("test.csv", {0, 6, 0});
}

TEST_F(Train, ReadsLibsvmByExtensionOrByFormatWithNoLabelOption) {
  Write("train.svm", "2 1:1\n8 1:2 2:1\n");
  Write("train.txt", Read("train.svm"));
  Output("train train.svm --model model.json" + kFit);
  Output("train train.txt --format libsvm --model other.json" + kFit);
  EXPECT_EQ(Read("model.json"), Read("other.json"));
  ExpectPredictions("train.txt --format libsvm", {2, 8});
  Write("TRAIN.SVM", Read("train.svm"));
  ExpectPredictions("TRAIN.SVM", {2, 8});
  EXPECT_EQ(Output("eval train.svm --model model.json"), "rmse 0\n");
}

// From 5, each round halves the way to 2 and 8. The second gives 2.75 and 7.25.
TEST_F(Train, StopsEarlyByTheLastValidationFileAndEndsAtTheBestRound) {
  Write("train.csv", kSteps);
  Write("valid.csv", "note,y,x\nlow,2.75,1\nhigh,7.25,4\n");
  const Outcome outcome = Graft(
      "train train.csv --label y --model model.json --valid train.csv --valid valid.csv "
      "--early-stop 3 eta=0.5 lambda=0");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  ExpectHolds(outcome.err, {"round 5/100  valid-rmse ", "valid2-rmse ", "ends at round 2"});
  EXPECT_THAT(outcome.err, Not(HasSubstr("round 6/")));
  ExpectPredictions("valid.csv", {2.75, 7.25});
}

TEST_F(Predict, IgnoresTheLabelAndAnyOtherColumn) {
  Fit(kSteps);
  Write("test.csv", "id,y,x\nfirst,,4\nsecond,unknown,1\n");
  ExpectPredictions("test.csv", {8, 2});
}

TEST_F(Predict, WritesOnlyAHeaderForNoRows) {
  Fit(kSteps);
  Write("test.csv", "x\n");
  ExpectPredictions("test.csv", {});
}

TEST_F(Predict, WritesEveryRowInDigitsThatReadBackExactly) {
  Fit(Grid(20'000));
  const Dataset data = Dataset::Read({.path = folder() / "train.csv"});
  const std::vector<float> expected = Scorer(LoadModel(folder() / "model.json")).Predict(data);
  const std::vector<std::string> lines = Lines(Output("predict train.csv --model model.json"));
  ASSERT_EQ(lines.size(), 20'001);
  for (size_t row = 0; row < expected.size(); ++row) {
    ASSERT_EQ(std::stof(lines[row + 1]), expected[row]) << row;
  }
}

// Each row's gradient is 1/2 and its Hessian 1/4, so the margins are 2 and -2.
TEST_F(Predict, GivesTheProbabilityOfTheLaterOfTwoStringClasses) {
  Fit("x,y\n1,yes\n2,no\n");
  ExpectPredictions("train.csv", {1 / (1 + std::exp(-2)), 1 / (1 + std::exp(2))});
}

TEST_F(Predict, NamesAColumnForEachStringClassInSortedOrder) {
  Fit(kThreeClasses);
  const std::vector<std::string> lines = Lines(Output("predict train.csv --model model.json"));
  ASSERT_EQ(lines.size(), 4);
  EXPECT_EQ(lines[0], R"("ash, ""white""",elm,oak)");
  EXPECT_LT(std::stod(lines[1]), 0.1);
  EXPECT_GT(std::stod(lines[2]), 0.8);
}

TEST_F(Predict, NumbersTheColumnsOfNumberedClasses) {
  Fit("x,y\n1,2\n2,0\n3,1\n", "objective=multi:softprob");
  EXPECT_THAT(Output("predict train.csv --model model.json"), StartsWith("0,1,2\n"));
}

TEST_F(Predict, WritesTheLikeliestClassUnderSoftmax) {
  Fit(kThreeClasses, "objective=multi:softmax");
  EXPECT_THAT(Lines(Output("predict train.csv --model model.json")),
              ElementsAre("prediction", "oak", R"("ash, ""white""")", "elm"));
  Fit("x,y\n1,2\n2,0\n3,1\n", "objective=multi:softmax");
  EXPECT_EQ(Output("predict train.csv --model model.json"), "prediction\n2\n0\n1\n");
}

TEST_F(Eval, RemembersTheLabelAndTheMetrics) {
  Fit(kSteps, "eval_metric=mae eval_metric=rmse");
  Write("test.csv", "y,other,x\n3,2,1\n1,8,4\n");  // off by 1 and 7
  EXPECT_EQ(Output("eval test.csv --model model.json"), "mae 4\nrmse 5\n");
  EXPECT_EQ(Output("eval test.csv --model model.json eval_metric=rmse"), "rmse 5\n");
  EXPECT_EQ(Output("eval test.csv --model model.json --label other"), "mae 0\nrmse 0\n");
}

TEST_F(Eval, UsesTheWeightColumnWhereAFileHasIt) {
  Write("plain.csv", "x,y\n1,3\n2,1\n");
  Write("weighted.csv", "x,w,v,y\n1,5,1,3\n2,1,5,1\n");
  Fit("x,w,y\n1,1,2\n2,1,8\n", "--weight w --valid plain.csv eval_metric=mae");
  EXPECT_EQ(Output("eval plain.csv --model model.json"), "mae 4\n");
  EXPECT_EQ(Output("eval weighted.csv --model model.json"), "mae 2\n");
  EXPECT_EQ(Output("eval weighted.csv --model model.json --weight v"), "mae 6\n");
  ExpectError("eval plain.csv --model model.json --weight w", {"plain.csv", "\"w\""});
}

TEST_F(Eval, MatchesClassesByNameInAFileThatLacksSome) {
  Fit(kThreeClasses);
  Write("test.csv", "x,y\n1,oak\n1,oak\n1,oak\n3,oak\n");
  EXPECT_EQ(Output("eval test.csv --model model.json eval_metric=merror"), "merror 0.25\n");
}

}  // namespace
}  // namespace graft::test
