// The command, under mpirun.
#include <algorithm>
#include <cstdlib>

#include "support/command.h"
#include "support/devices.h"

namespace graft::test {
namespace {

using std::to_string;

class Mpi : public CommandTest {
 protected:
  void SetUp() override {
    setenv("LSAN_OPTIONS", "detect_leaks=0",
           1);  // Open MPI leaks, in modules that it has unloaded.
    ASSERT_EQ(Shell("command -v mpirun").status, 0) << "install openmpi-bin and libopenmpi-dev";
    std::string text = "id,a,b,wood,c,y\n";
    for (int row = 0; row < 3000; ++row) {
      const int mixed = row * 7919 % 1009;
      const char* wood = row > 2950 ? "ash" : mixed % 3 == 0 ? "oak" : "elm";
      const char* label = row > 2980                                                  ? "rare"
                          : mixed % 17 + row * 31 % 7 + (mixed % 3 == 0 ? 4 : 0) > 12 ? "yes"
                                                                                      : "no";
      text += "r" + to_string(row) + "," + to_string(mixed % 17) + "," + to_string(mixed) + "," +
              wood + "," + (row % 9 == 0 ? "" : to_string(row % 5)) + "," + label + "\n";
    }
    Write("data.csv", text);
  }

  // Waiting ranks yield, since there are more of them than cores.
  static std::string Launcher() {
    return "timeout 120 mpirun --allow-run-as-root --oversubscribe --bind-to none --mca "
           "mpi_yield_when_idle 1 ";
  }
  std::string Rank(const std::string& words) const {
    return ForShell(installation_ / "bin" / "graft") + " " + words + " --collective mpi";
  }
  Outcome Job(int ranks, const std::string& words) const {
    const Outcome outcome = Shell(Launcher() + "-n " + to_string(ranks) + " " + Rank(words));
    EXPECT_EQ(outcome.status, 0) << words << "\n" << outcome.err;
    return outcome;
  }
  // A rank for each of `own`, which are added to the words.
  Outcome MixedJob(const std::string& words, std::initializer_list<std::string> own) const {
    std::string line;
    for (const std::string& more : own)
      line += (line.empty() ? Launcher() : " : ") + "-n 1 " + Rank(words + " " + more);
    return Shell(line);
  }

  void ExpectOneMessage(const Outcome& outcome, std::initializer_list<std::string> parts) const {
    EXPECT_EQ(outcome.status, 1);
    std::vector<std::string> lines = Lines(outcome.err);
    std::erase_if(lines, [](const std::string& line) { return !line.starts_with("graft: "); });
    ASSERT_EQ(lines.size(), 1) << outcome.err;
    ExpectHolds(lines[0], parts);
    ExpectNoModel();
  }
  void ExpectNoModel() const { EXPECT_EQ(Shell("ls -A | grep -e json -e tmp").out, ""); }

  const std::string train_ =
      "train data.csv --label y --ignore id --model m.json --early-stop 3 subsample=0.8 "
      "colsample_bynode=0.8";
};

TEST_F(Mpi, AnyNumberOfRanksSaveAndSayWhatOneProcessDoes) {
  const Outcome alone = Graft(train_);
  const std::string model = Read("m.json");
  ASSERT_THAT(alone.err, testing::HasSubstr("the best"));
  for (const auto& [ranks, split] : {std::pair{1, "rows"},
                                     {2, "rows"},
                                     {3, "rows"},
                                     {5, "rows"},
                                     {2, "columns"},
                                     {3, "columns"}}) {
    Shell("rm m.json");
    EXPECT_EQ(Job(ranks, train_ + " --split " + split).err, alone.err);
    EXPECT_TRUE(Read("m.json") == model) << ranks << " ranks, by " << split;
  }
}

TEST_F(Mpi, PredictionsScoresAndFoldsAreOneProcesss) {
  Output(train_);
  for (const std::string words : {"predict data.csv --model m.json --keep id",
                                  "eval data.csv --model m.json eval_metric=auc,merror",
                                  "cv data.csv --label y --ignore id --rounds 3"}) {
    const std::string expected = Output(words);
    EXPECT_TRUE(Job(3, words).out == expected) << words;
    EXPECT_TRUE(Job(3, words + " --split columns").out == expected) << words;
  }
  Job(2, "predict data.csv --model m.json --output 'p{rank}.csv'");
  EXPECT_TRUE(Shell("cat p0.csv; tail -n +2 p1.csv").out ==
              Output("predict data.csv --model m.json"));
}

TEST_F(Mpi, ByColumnsEachRankMayHaveItsOwnFileAndOnlyRankZeroTheLabels) {
  Shell("cut -d, -f1-3,6 data.csv > part0.csv; cut -d, -f4,5 data.csv > part1.csv");
  const std::string options = " --label y --ignore id --categorical c --rounds 4 --model ";
  Output("train data.csv --valid data.csv" + options + "m.json");
  Job(2, "train 'part{rank}.csv' --valid 'part{rank}.csv' --split columns" + options + "n.json");
  EXPECT_TRUE(Read("n.json") == Read("m.json"));
  for (const std::string command : {"predict", "eval"}) {
    EXPECT_TRUE(Job(2, command + " 'part{rank}.csv' --model n.json --split columns").out ==
                Output(command + " data.csv --model m.json"));
  }
}

TEST_F(Mpi, OnlyRankZeroNeedsTheCheckpoint) {
  const std::string words = "train data.csv --label y --ignore id --rounds 6 --model ";
  Output(words + "m.json");
  Output("train data.csv --label y --ignore id --rounds 3 --model half.json");
  Shell("mkdir other; cp data.csv other");
  const std::string rank = Rank(words + "n.json --resume half.json");
  const Outcome outcome =
      Shell(Launcher() + "-n 1 " + rank + " : -n 1 -wdir \"$PWD/other\" " + rank);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(Read("n.json") == Read("m.json"));

  Shell("rm *.json");
  ExpectOneMessage(MixedJob(words + "n.json --resume gone", {"", ""}), {"gone", "No such file"});
}

TEST_F(Mpi, ABadCellOnOneRankEndsTheJob) {
  Shell("sed -i '2900s/,[a-z]*$/,/' data.csv");
  ExpectOneMessage(MixedJob(train_, {"", "", ""}),
                   {"rank 2", "data.csv:2900", "the label is empty"});
}

TEST_F(Mpi, ParametersOrColumnsThatDifferEndTheJob) {
  ExpectOneMessage(MixedJob(train_, {"", "max_depth=3"}),
                   {"no max_depth", "rank 1 has max_depth=3"});
  ExpectOneMessage(MixedJob(train_, {"", "max_dept=3"}), {"rank 1", "max_dept"});
  Shell("cp data.csv part0.csv; sed '1s/wood/tree/' data.csv > part1.csv");
  ExpectOneMessage(
      MixedJob("train 'part{rank}.csv' --label y --ignore id --model m.json", {"", ""}),
      {"\"wood\" on rank 0", "\"tree\" on rank 1"});
}

TEST_F(Mpi, PredictingWithParametersThatDifferEndsTheJob) {
  Output(train_);
  Shell("mv m.json trained");
  ExpectOneMessage(MixedJob("predict data.csv --model trained", {"nthread=1", "absent=zero"}),
                   {"no absent", "rank 1 has absent=zero"});
}

TEST_F(Mpi, AMistakeInTheOptionsIsNamedOnce) {
  ExpectOneMessage(MixedJob(train_ + " --bogus", {"", ""}), {"--bogus"});
  ExpectOneMessage(MixedJob(train_ + " --split cols", {"", ""}), {"give rows or columns"});
  ExpectOneMessage(MixedJob(train_, {"", "--valid data.csv"}), {"rank 1 has --valid=data.csv"});
  Shell("cut -d, -f2,6 data.csv > part0.csv; cut -d, -f3,4 data.csv > part1.csv");
  ExpectOneMessage(
      MixedJob("train 'part{rank}.csv' --split columns --label y --model m.json --ignore wod",
               {"", ""}),
      {"--ignore wod: no rank has"});
}

TEST_F(Mpi, RanksOnTheCpuAndOnTwoKindsOfGpuSaveTheSameModel) {
  for (const std::string kind : {"cuda", "hip"}) {
    if (Graft(train_ + " device=" + kind).status == 0) continue;
    ASSERT_FALSE(IsRequired(kind)) << kind;
    GTEST_SKIP() << "there is no " << kind << " device";
  }
  Output(train_);
  const std::string model = Read("m.json");
  for (const std::string split : {"rows", "columns"}) {
    Shell("rm m.json");
    const Outcome outcome =
        MixedJob(train_ + " --split " + split, {"device=cpu", "device=cuda", "device=hip"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(Read("m.json") == model) << "by " << split;
  }
}

TEST_F(Mpi, AKilledRankEndsTheJob) {
  const std::string rank =
      Rank("train data.csv --label y --ignore id --model m.json --rounds 9999999");
  Write("victim.sh", "echo $$ > victim; exec " + rank);
  const Outcome outcome = Shell(Launcher() + "-n 1 " + rank +
                                " : -n 1 sh victim.sh 2> log & job=$!; "
                                "until grep -q 'round 10/' log || ! kill -0 $job; do sleep 0.1; "
                                "done; kill -9 $(cat victim); wait $job");
  EXPECT_EQ(outcome.status, 128 + 9);
  ExpectHolds(Read("log"), {"round 10/", "rank 1", "signal 9"});
  ExpectNoModel();
}

TEST_F(Mpi, CrossesNetworkNamespacesOverTcp) {
  const std::string unshare = "unshare --map-root-user --net ";
  if (Shell(unshare + "ip link add name one type veth peer name two").status != 0) {
    GTEST_SKIP() << "this machine allows no network namespaces";
  }
  Output(train_);
  const std::string model = Read("m.json");
  const Outcome outcome =
      Shell("rm m.json; " + unshare + "bash " + ForShell(GRAFT_TWO_MACHINES) + " " + Rank(train_));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(std::stoll(outcome.out), 1'000'000);
  EXPECT_TRUE(Read("m.json") == model);
}

TEST_F(Mpi, IsAskedForByName) {
  ExpectError(train_ + " --split columns", {"--split needs --collective"});
  ExpectError("eval 'a{rank}.csv' --model m.json", {"{rank} needs --collective"});
  ExpectError(train_ + " --collective mpj", {"mpj", "known: mpi"});
  EXPECT_THAT(
      Output("check-plugin " + ForShell(installation_ / "lib/graft/plugins/mpi.collective.so")),
      testing::HasSubstr("right over 1 rank"));
}

}  // namespace
}  // namespace graft::test
