// Help, and what a mistake leads to.
#include <algorithm>

#include "graft/parameters.h"
#include "support/command.h"

namespace graft::test {
namespace {

using Help = CommandTest;

TEST_F(Help, CoversEveryCommand) {
  const std::string overview = Output("--help");
  for (const std::string command :
       {"train", "cv", "predict", "eval", "convert", "inspect", "export", "report", "parameters",
        "plugins", "devices", "check-device", "new-plugin", "check-plugin"}) {
    ExpectHolds(overview, {"\n  " + command + " "});
    ExpectHolds(Output(command + " --help"), {"graft " + command, "--threads", "--plugin-dir"});
  }
  EXPECT_THAT(Output("--version"), testing::MatchesRegex("graft [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Help, ListsEachParameterOnce) {
  const std::vector<std::string> lines = Lines(Output("train --help"));
  std::vector<std::string> names = {"eta", "max_bin", "max_depth", "scale_pos_weight", "seed"};
  for (const GraftParameter& parameter : TrainingParameters()) names.emplace_back(parameter.name);
  for (const std::string& name : names) {
    const auto introduces = [&](const std::string& line) {
      return line.starts_with("  " + name + ":") || line.starts_with("  " + name + " (");
    };
    EXPECT_EQ(std::ranges::count_if(lines, introduces), 1) << name;
  }
}

// No mistake may harm the model file that is there.
class Mistake : public CommandTest {
 protected:
  void SetUp() override {
    Fit("x,y\n1,2\n2,8\n");
    model_ = Read("model.json");
  }
  void TearDown() override { EXPECT_EQ(Read("model.json"), model_); }

  const std::string train_ = "train train.csv --label y --model model.json ";

 private:
  std::string model_;
};

TEST_F(Mistake, InTheCommandLineIsNamed) {
  ExpectError("", {"graft --help"});
  ExpectError("fit", {"\"fit\""});
  ExpectError("devices all", {"\"all\""});
  ExpectError("train --label y --model model.json", {"data file"});
  ExpectError("train train.csv --label y", {"--model", "graft train --help"});
  ExpectError("predict train.csv --model model.json --valid train.csv", {"--valid"});
  ExpectError(train_ + "--round 3", {"--round"});
  ExpectError(train_ + "--rounds many", {"--rounds", "many"});
  ExpectError(train_ + "--rounds -1", {"--rounds", "-1"});
  ExpectError(train_ + "--threads -2", {"--threads", "-2"});
  ExpectError(train_ + "--early-stop 0 --valid train.csv", {"--early-stop"});
  ExpectError(train_ + "--early-stop 5", {"too few", "validation"});
  ExpectError(train_ + "--hold-out 1", {"--hold-out"});
  ExpectError(train_ + "--plugin-dir nowhere", {"--plugin-dir nowhere"});
  ExpectError(train_ + "--format parquet", {"parquet", "csv"});
  ExpectError(train_ + "max_depth 3", {"max_depth", "name=value"});
}

TEST_F(Mistake, InAParameterIsNamed) {
  ExpectError(train_ + "max_dept=3", {"\"max_dept\"", "max_depth"});
  ExpectError(train_ + "eta=-1", {"eta", "-1"});
  ExpectError(train_ + "objective=reg:squared", {"reg:squarederror"});
  ExpectError("predict train.csv --model model.json devise=cpu", {"devise", "device"});
}

TEST_F(Mistake, InAColumnsUseIsNamed) {
  ExpectError("train train.csv --model model.json", {"train.csv", "--label"});
  ExpectError("train train.csv --model model.json --label z", {"train.csv", "\"z\""});
  ExpectError(train_ + "--weight y", {"--weight y"});
  ExpectError(train_ + "--categorical x --weight x", {"--weight x"});
  Write("train.svm", "1 0:1\n");
  ExpectError("train train.svm --model model.json --weight w", {"train.svm", "\"w\"", "weights"});
  ExpectError("train train.svm --model model.json --categorical 0", {"train.svm", "--categorical"});
}

TEST_F(Mistake, InAFileIsPlaced) {
  Write("bad.csv", "x,y\n1,2\n4o,8\n");
  Write("unlabelled.csv", "x\n1\n");
  Write("header.csv", "x,y\n");
  ExpectError("train absent.csv --label y --model model.json", {"absent.csv"});
  ExpectError("train header.csv --label y --model model.json", {"header.csv", "no rows"});
  ExpectError(train_ + "--valid bad.csv", {"bad.csv:3", "\"x\"", "4o"});
  ExpectError("predict bad.csv --model model.json", {"bad.csv:3", "\"x\"", "4o"});
  ExpectError("eval unlabelled.csv --model model.json", {"unlabelled.csv", "\"y\""});
  ExpectError("predict train.csv --model absent.json", {"absent.json"});
  ExpectError("predict train.csv --model bad.csv", {"bad.csv"});
}

TEST_F(Mistake, InTheDestinationIsFoundBeforeAnyDataIsRead) {
  const std::string train = "train absent.csv --label y --model ";
  ExpectError(train + "nowhere/model.json", {"--model nowhere/model.json", "cannot write"});
  ExpectError(train + "train.csv/model.json", {"--model train.csv/model.json", "cannot write"});
  ExpectError(train + ".", {"--model .", "folder"});
}

TEST_F(Mistake, CannotReplaceTheDataWithAModel) {
  const std::string data = Read("train.csv");
  Write("valid.csv", data);
  ExpectError("train train.csv --label y --model ./train.csv", {"would replace"});
  ExpectError("train train.csv --label y --valid valid.csv --model valid.csv", {"would replace"});
  EXPECT_EQ(Read("train.csv"), data);
  EXPECT_EQ(Read("valid.csv"), data);
}

TEST_F(Mistake, OfWritingToAFullDiskIsNotSilent) {
  ExpectError("predict train.csv --model model.json >/dev/full", {"standard output"});
  ExpectError("eval train.csv --model model.json >/dev/full", {"standard output"});
}

}  // namespace
}  // namespace graft::test
