// `graft convert`, and the other commands on what it writes.
#include "support/command.h"

namespace graft::test {
namespace {

class Convert : public CommandTest {
 protected:
  void SetUp() override {
    std::string text = "id,x,tree,w,e,q,kind,y\n";
    for (int row = 0; row < 120; ++row) {
      const std::vector<std::string> cells = {std::to_string(row),
                                              row % 9 == 0 ? "" : std::to_string(row * 7 % 23),
                                              std::string(1, static_cast<char>('s' - row % 4)),
                                              std::to_string(row % 3),
                                              std::to_string(row % 5 * 0.1),
                                              "q" + std::to_string(row / 6),
                                              row * 7 % 23 < 9 ? "low" : "high",
                                              std::to_string(row * 7 % 23 / 6 + row % 2)};
      for (const std::string& cell : cells) text += cell + ',';
      text.back() = '\n';
    }
    Write("data.csv", text);
  }

  void ExpectTheSameResults(const std::string& file, const std::string& columns) const {
    SCOPED_TRACE(columns);
    const std::string text = " " + file + " " + columns;
    Output("convert --output data.graft" + text);
    Output("train --rounds 4 --model text.json" + text);
    Output("train --rounds 4 --model binary.json data.graft --valid " + file);
    EXPECT_EQ(Read("binary.json"), Read("text.json"));
    EXPECT_EQ(Output("cv --rounds 2 data.graft"), Output("cv --rounds 2" + text));
    for (const std::string use : {"predict --model text.json ", "eval --model text.json "}) {
      EXPECT_EQ(Output(use + "data.graft"), Output(use + file));
    }
    Output("report text.json data.graft");
  }
};

TEST_F(Convert, TheBinaryFormGivesTheSameModelAndResultsWithNoOptions) {
  for (const std::string columns :
       {"--label y", "--label kind --weight w --ignore id", "--label y --offset e --categorical w",
        "--label y --qid q", "--label y --label w", "--label y missing=usual,7"}) {
    ExpectTheSameResults("data.csv", columns);
  }
  Write("times.csv", "x,from,to\n1,1,2\n2,2,\n3,3,4\n4,1,5\n5,2,2\n");
  ExpectTheSameResults("times.csv", "--label-lower from --label-upper to");
  Write("data.svm", "1 1:1 3:2\n2 1:2\n3 2:5\n4 1:4 2:1\n5 3:1\n");
  ExpectTheSameResults("data.svm", "index_base=1");
}

TEST_F(Convert, ConvertingAgainOrUnderALimitGivesTheSameFile) {
  Output("convert data.csv --label kind --offset e --output first.graft");
  Output("convert first.graft --output second.graft");
  EXPECT_EQ(Read("second.graft"), Read("first.graft"));
  Output("convert - --label kind --offset e --output third.graft --memory-limit 32M < data.csv");
  EXPECT_EQ(Read("third.graft"), Read("first.graft"));
}

TEST_F(Convert, AFileWithNoLabelsServesOnlyToPredict) {
  Output("train data.csv --label y --model model.json --rounds 2");
  ExpectHolds(Graft("convert data.csv --categorical id --ignore y --output text.graft").err,
              {"120 rows of 7 features", "no labels"});
  Output("convert data.csv --output data.graft");
  EXPECT_EQ(Output("predict data.graft --model model.json --keep q"),
            Output("predict data.csv --model model.json --keep q"));
  ExpectError("eval data.graft --model model.json", {"data.graft", "convert the data again"});
  ExpectError("predict text.graft --model model.json", {"\"id\"", "categories"});
}

TEST_F(Convert, ColumnsCannotBeGivenOtherUsesLater) {
  Output("convert data.csv --label y --ignore kind --offset e --output data.graft");
  const std::string train = "train data.graft --model model.json --rounds 1 ";
  Output(train + "--label Y");
  ExpectError(train + "--label kind", {"data.graft", "made with --label y, not kind"});
  ExpectError(train + "--weight w", {"data.graft", "convert the data again"});
  Output("train data.csv --label y --ignore kind --ignore e --model model.json --rounds 1");
  ExpectError("predict data.graft --model model.json", {"made with --offset e"});
}

TEST_F(Convert, AFileThatWasReadOtherwiseThanTheModelsDataIsRefused) {
  Write("data.svm", "1 1:1 3:2\n2 1:2\n3 2:5\n4 1:4 2:1\n5 3:1\n");
  Output("train data.svm --model model.json --rounds 1 index_base=1");
  Output("convert data.svm --output data.graft");
  for (const std::string use :
       {"predict data.graft --model model.json", "eval data.graft --model model.json",
        "train data.svm index_base=1 --model other.json --valid data.graft"}) {
    ExpectError(use, {"made with index_base=0", "again with index_base=1"});
  }
  Output("train data.csv --label y --model model.json --rounds 1");
  Output("convert data.csv --label y --output data.graft missing=usual,7");
  ExpectError("eval data.graft --model model.json", {"made with missing=usual,7"});
  EXPECT_EQ(Output("eval data.graft --model model.json missing=usual,7"),
            Output("eval data.csv --model model.json missing=usual,7"));
}

TEST_F(Convert, AMistakeLeavesTheFilesAsTheyWere) {
  Write("data.graft", "older");
  Write("bad.csv", "x,y\n1,2\n4o,8\n");
  ExpectError("convert bad.csv --output data.graft", {"bad.csv:3"});
  ExpectError("convert data.csv --output data.graft eta=1", {"\"eta\""});
  EXPECT_EQ(Read("data.graft"), "older");
  ExpectError("convert data.csv --output data.csv", {"would replace"});
  ExpectError("convert - --output data.csv < data.csv", {"would replace"});
  ExpectError("convert data.csv", {"--output"});
  ExpectHolds(Graft("convert data.csv --output data.bin").err, {"warning", "--format graft"});
  ExpectError("train data.bin --model model.json", {"binary matrix", "--format graft"});
}

}  // namespace
}  // namespace graft::test
