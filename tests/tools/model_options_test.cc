// What `graft predict` can write, and `graft inspect` and `graft export`.
#include <filesystem>

#include "graft/model.h"
#include "support/command.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

// y = 10p + q, so the mean is 5.5, and p and q move it by 5 and by 0.5.
class Fitted : public CommandTest {
 protected:
  void SetUp() override { Fit("p,q,y\n0,0,0\n0,1,1\n1,0,10\n1,1,11\n"); }
  std::vector<std::string> Predict(const std::string& words) const {
    return Lines(Output("predict train.csv --model model.json " + words));
  }
};

using PredictOption = Fitted;
using Inspect = Fitted;
using Export = Fitted;

TEST_F(PredictOption, ContribsAreAColumnAFeatureAndThenTheBias) {
  for (const char* option : {"--contribs", "--approximate", "--contribs --approximate"}) {
    EXPECT_THAT(Predict(option),
                ElementsAre("p,q,bias", "-5,-0.5,5.5", "-5,0.5,5.5", "5,-0.5,5.5", "5,0.5,5.5"));
  }
  const std::vector<std::string> lines = Predict("--interactions");
  EXPECT_EQ(lines.at(0), "p*p,p*q,p*bias,q*p,q*q,q*bias,bias*p,bias*q,bias*bias");
  EXPECT_THAT(lines.at(1), StartsWith("-5,"));
}

TEST_F(PredictOption, ContribsOfSeveralOutputsNameBothEvenForNoRows) {
  Fit("x,y\n1,ash\n2,elm\n3,\"o,k\"\n");
  Write("none.csv", "x\n");
  EXPECT_EQ(Output("predict none.csv --model model.json --contribs"),
            "ash:x,ash:bias,elm:x,elm:bias,\"o,k:x\",\"o,k:bias\"\n");
}

TEST_F(PredictOption, LeavesAreNodesNumberedLevelByLevel) {
  EXPECT_THAT(Predict("--leaves"), ElementsAre("tree0", "3", "4", "5", "6"));
}

// Each row's gradient is 1/2 and its Hessian 1/4.
TEST_F(PredictOption, MarginsAndClassesComeFromBeforeTheLink) {
  ExpectError("predict train.csv --model model.json --classes", {"reg:squarederror", "no classes"});
  ExpectError("predict train.csv --model model.json --leaves --margin", {"only one"});
  Fit("x,y\n1,yes\n2,no\n");
  EXPECT_THAT(Predict("--margin"), ElementsAre("margin", "2", "-2"));
  EXPECT_THAT(Predict("--classes"), ElementsAre("class", "yes", "no"));
  Fit("x,y\n1,oak\n2,ash\n3,elm\n");
  EXPECT_THAT(Predict("--classes"), ElementsAre("class", "oak", "ash", "elm"));
  Fit("x,z,y\n1,0,1\n2,1,0\n", "--label z objective=binary:logistic");
  EXPECT_THAT(Predict("--classes"), ElementsAre("y,z", "1,0", "0,1"));
}

TEST_F(PredictOption, QuantilesNameTheirColumns) {
  Fit("x,y\n1,1\n2,5\n", "objective=reg:quantileerror quantile_alpha=0.1,0.9");
  EXPECT_EQ(Predict("").at(0), "q0.1,q0.9");
}

TEST_F(PredictOption, KeepCopiesCellsAsTheyWereWritten) {
  Write("test.csv",
        "id,p,q,note\n007,1.0,0,\n12345678901234567890,0,1e0,\n\"a, \"\"b\"\"\",NA,,\n");
  const auto lines =
      Lines(Output("predict test.csv --model model.json --keep p --keep note --keep id"));
  EXPECT_THAT(lines, ElementsAre("p,note,id,prediction", "1.0,,007,10", "0,,12345678901234567890,1",
                                 StartsWith(R"(NA,,"a, ""b""",)")));
  Write("test.svm", "0 0:1\n");
  ExpectError("predict test.csv --model model.json --keep di", {"test.csv", "\"di\""});
  ExpectError("predict test.svm --model model.json --keep id", {"test.svm", "--keep"});
}

TEST_F(PredictOption, OutputIsWholeOrUntouchedAndNeverAnInput) {
  const std::string predict = "predict train.csv --model model.json --output ";
  EXPECT_EQ(Output(predict + "out.csv"), "");
  Write("bad.csv", "p,q\n1,x\n");
  ExpectError("predict bad.csv --model model.json --output out.csv", {"bad.csv:2"});
  // The file may not grow at all, as on a full disk.
  EXPECT_EQ(Shell("trap '' XFSZ; ulimit -f 0; " + ForShell(installation_ / "bin" / "graft") + " " +
                  predict + "out.csv --margin")
                .status,
            1);
  EXPECT_EQ(Read("out.csv"), "prediction\n0\n1\n10\n11\n");
  for (const auto& file : std::filesystem::directory_iterator(folder())) {
    EXPECT_NE(file.path().extension(), ".tmp");
  }
  ExpectError(predict + "./train.csv", {"would replace"});
  ExpectError(predict + "model.json", {"would replace"});
  ExpectError(predict + "nowhere/out.csv", {"--output nowhere/out.csv", "cannot write"});
}

// From 5, each round halves the way to 2 and 8: by 1.5, 0.75 and 0.375.
TEST_F(PredictOption, RoundsAreARangeInPredictEvalAndExport) {
  Write("train.csv", "x,y\n1,2\n2,8\n");
  Output("train train.csv --label y --model model.json --rounds 3 eta=0.5 lambda=0");
  ExpectPredictions("train.csv --rounds 1", {3.5, 6.5});
  ExpectPredictions("train.csv --rounds 1:2", {4.25, 5.75});
  ExpectPredictions("train.csv --rounds 2:", {4.625, 5.375});
  ExpectPredictions("train.csv --rounds ::2", {3.125, 6.875});
  EXPECT_EQ(Output("eval train.csv --model model.json --rounds :2"), "rmse 0.75\n");
  Output("export model.json --rounds 0:2 --output two.json");
  EXPECT_EQ(Output("eval train.csv --model two.json"), "rmse 0.75\n");
  for (const std::string range : {"0:4", "2:1", "0", "x", "1:2x", "1-2", "0:2:0", "0:1:1:1"}) {
    ExpectError("predict train.csv --model model.json --rounds " + range,
                {"--rounds " + range, "3"});
  }
}

// The root's split on p gains 4 * 5^2, and each split on q gains 2 * 0.5^2.
TEST_F(Inspect, GivesTheFiveTypesOfImportance) {
  EXPECT_EQ(Output("inspect model.json --importance"),
            "feature,weight,gain,cover,total_gain,total_cover\np,1,100,4,100,4\nq,2,0.5,2,1,4\n");
}

TEST_F(Inspect, SumsUpTheModel) {
  ExpectHolds(Output("inspect model.json"),
              {"objective    reg:squarederror\n", "label        y\n", "trees        1\n",
               "leaves       4\n", "depth        2\n", "  eta=1\n", "total_gain", "  p\n"});
}

TEST_F(Inspect, DumpsTheTrees) {
  EXPECT_THAT(Output("inspect model.json --dump text"), StartsWith("booster[0]:\n0:[p<"));
  EXPECT_THAT(Output("inspect model.json --dump json"), StartsWith("["));
  EXPECT_THAT(Output("inspect model.json --dump dot"), StartsWith("digraph"));
  ExpectError("inspect model.json --dump xml", {"xml", "dot"});
  ExpectError("inspect", {"model file"});
}

TEST_F(Export, GoesToTheOtherFormatAndBackWithNoChange) {
  Output("export model.json --output model.ubj");
  Output("export model.ubj --output again.json");
  EXPECT_NE(Read("model.ubj"), Read("model.json"));
  EXPECT_EQ(Read("again.json"), Read("model.json"));
  ExpectError("export model.json --output model.json --rounds 1", {"would replace"});
  ExpectError("export model.json", {"--output"});
}

TEST_F(Export, PlainTakesCodesForCategoriesAndSaysSo) {
  Fit("tree,y\nash,1\nelm,5\n");
  ExpectHolds(Graft("export model.json --plain --output plain.json").err, {"warning", "codes"});
  Write("codes.csv", "tree\n1\n0\n");
  EXPECT_EQ(Output("predict codes.csv --model plain.json"), "prediction\n5\n1\n");
}

}  // namespace
}  // namespace graft::test
