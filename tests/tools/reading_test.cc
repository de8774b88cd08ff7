// The ways to name a data file, and to say how it is read.
#include <regex>

#include "graft/model.h"
#include "support/command.h"

namespace graft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Reading : public CommandTest {
 protected:
  void SetUp() override { Fit(clean_); }

  // Whether training with these words gives the clean file's model.
  bool GivesTheCleanModel(const std::string& words) const {
    Output("train --model other.json " + words + kFit);
    return Read("other.json") == Read("model.json");
  }

  // The first option that the error for these words tells the user to pass.
  std::string Suggested(const std::string& words) const {
    const std::string error = Graft("train --model other.json " + words).err;
    std::smatch found;
    EXPECT_TRUE(std::regex_search(error, found, std::regex(R"(pass ('?\w+=[^ )]*[^ ),;]))")))
        << error;
    return found.str(1);
  }

  const std::string clean_ = "a,b,y\n1.125,5,2\n2.375,6,8\n3.625,,9\n4.875,6,20\n";
};

TEST_F(Reading, ADashIsStandardInput) {
  EXPECT_TRUE(GivesTheCleanModel("- --label y < train.csv"));
  EXPECT_TRUE(GivesTheCleanModel("train.csv --label y --valid - < train.csv"));
  ExpectPredictions("- < train.csv", {2, 8, 9, 20});
  ExpectPredictions("- --output - < train.csv", {2, 8, 9, 20});
  ExpectError("train - --valid - --label y --model m.json < train.csv", {"only once"});
  ExpectError("predict - --keep a --model model.json < train.csv", {"--keep", "twice"});
  ExpectError("train - --model m.json < train.csv", {"standard input", "--label"});
  ExpectError("train train.csv --label y --model -", {"--model -", "only to a file"});
}

TEST_F(Reading, AUriGivesTheFormatAndTheReadersParameters) {
  Write("rows.txt", "2 1:1\n8 1:2\n");
  Output("train 'rows.txt?format=libsvm&index_base=1' --model model.json" + kFit);
  EXPECT_EQ(LoadModel(folder() / "model.json").columns.size(), 1);
  ExpectPredictions("'rows.txt?format=libsvm'", {2, 8});
  Write("zero.svm", "0 0:2\n");
  ExpectPredictions("'zero.svm?index_base=0'", {8});
  ExpectError("train 'rows.txt?format=libsvm' --model rows.txt", {"would replace"});
}

TEST_F(Reading, AnOptionThatAnErrorSuggestsWorksAsTyped) {
  for (const std::string& text : {
           std::string("a;b;y\n1,125;5;2\n2,375;6;8\n3,625;;9\n4,875;6;20\n"),
           clean_ + "Total,17,39\n",
       }) {
    Write("odd.csv", text);
    EXPECT_TRUE(GivesTheCleanModel("odd.csv --label y " + Suggested("odd.csv --label y"))) << text;
  }
  Write("odd.csv", "a,b,y\n1.125,5,2\n2.375,6,8\n3.625,lost,9\n4.875,6,20\n");
  Output("train odd.csv --label y --model model.json " + Suggested("odd.csv --label y") + kFit);
  ExpectPredictions("train.csv", {2, 8, 9, 20});
}

TEST_F(Reading, EveryCommandThatReadsDataTakesAndListsTheReadersParameters) {
  Write("noted.csv", "a,b,y\n1,5,2\n% a note\n2,6,8\n3,5,9\n4,6,20\n");
  Write("a.conf", "comment = %\nlabel = y\n");
  for (const std::string words :
       {"train noted.csv --label y --model m.json --valid noted.csv",
        "cv noted.csv --label y --folds 2", "predict noted.csv --model model.json --keep a",
        "eval noted.csv --model model.json", "report model.json noted.csv",
        "convert noted.csv --output noted.graft"}) {
    ExpectError(words, {"noted.csv:3"});
    const Outcome outcome = Graft(words + " comment=%");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, Not(HasSubstr("no effect")));
    ExpectHolds(Output(words + " --help"), {"  separator:", "  index_base:", "--memory-limit"});
  }
  Output("train noted.csv --config a.conf --model m.json");
}

TEST_F(Reading, AReadersParameterThatIsWrongOrIdleIsNamed) {
  const std::string eval = "eval train.csv --model model.json ";
  ExpectError(eval + "seperator=comma", {"\"seperator\"", "separator"});
  ExpectError(eval + "header=maybe", {"header", "auto, yes, no"});
  ExpectHolds(Graft(eval + "index_base=1").err, {"warning", "index_base", "no effect", "csv"});
}

TEST_F(Reading, AModelRemembersWhatStandsForMissing) {
  Fit("x,y\n-999,9\n0,1\n1,1\n5,4\n", "missing=-999");
  Write("test.csv", "x\n-999\n-5\n");
  ExpectPredictions("test.csv", {9, 1});
  ExpectPredictions("test.csv missing=usual", {1, 1});
}

TEST_F(Reading, ColumnsOfAFileWithNoHeaderGoByPosition) {
  Write("bare.csv", "7,2,1,0\n7,8,2,0\n8,9,3,1\n9,20,4,1\n");
  Write("features.csv", "4,1\n1,0\n");
  for (const std::string label : {"2", "-3"}) {
    Output("train bare.csv --model model.json --ignore 1 --label " + label + kFit);
    ExpectPredictions("bare.csv", {2, 8, 9, 20});
    ExpectPredictions("features.csv", {20, 2});
    EXPECT_EQ(Output("eval bare.csv --model model.json"), "rmse 0\n");
  }
  EXPECT_EQ(Output("predict bare.csv --model model.json --keep 1"),
            "1,prediction\n7,2\n7,8\n8,9\n9,20\n");
  ExpectError("train bare.csv --model m.json --label y", {"no header", "position"});
  ExpectError("train bare.csv --model m.json --label 5", {"from 1 to 4"});
}

TEST_F(Reading, ALabelMayBeNamedInAnotherLetterCase) {
  Write("upper.csv", "a,b,Y" + clean_.substr(clean_.find('\n')));
  EXPECT_TRUE(GivesTheCleanModel("upper.csv --label y"));
  EXPECT_EQ(Output("eval upper.csv --model model.json"), "rmse 0\n");
}

TEST_F(Reading, ACellThatIsKeptStaysEvenIfItSpellsMissing) {
  Write("test.csv", "land,a,b\nNA,1,5\n,1,5\n007,1,5\n");
  EXPECT_EQ(Output("predict test.csv --model model.json --keep land"),
            "land,prediction\nNA,2\n,2\n007,2\n");
}

}  // namespace
}  // namespace graft::test
