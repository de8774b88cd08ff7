// What the command keeps when it is stopped, killed, or runs out of something.
#include <chrono>
#include <random>

#include "graft/schedule.h"
#include "support/command.h"
#include "support/sanitizers.h"

namespace graft::test {
namespace {

using std::to_string;

class LongRun : public CommandTest {
 protected:
  LongRun() { Write("data.csv", Rows(600)); }

  static std::string Rows(int count) {
    std::string text = "a,b,wood,gap,y\n";
    for (int row = 0; row < count; ++row) {
      const int mixed = row * 7919 % 1009;
      text += to_string(mixed % 17) + "," + to_string(mixed) + "," +
              (mixed % 3 == 0 ? "oak," : "elm,") + to_string(row % 3) +
              (mixed % 17 + row * 31 % 7 > 11 ? ",7\n" : ",3\n");
    }
    return text;
  }

  std::string Command() const { return ForShell(installation_ / "bin" / "graft") + " "; }

  // Sends the signal once the log shows that round, and returns how the command ends.
  Outcome Signalled(const std::string& signal, const std::string& words, int round = 3) const {
    return Shell("rm -f log; " + Command() + words + " 2>log & pid=$!; until grep -qs 'round " +
                 to_string(round) + "/' log || ! kill -0 $pid; do sleep 0.01; done; kill -" +
                 signal + " $pid; wait $pid; status=$?; cat log >&2; exit $status");
  }

  // Resumes to five rounds past the checkpoint, and holds that against an unbroken run.
  void ExpectResumes(const std::string& words, const std::string& file) const {
    const Course course = CourseOf(LoadModel(folder() / file));
    const std::string whole = words + " --rounds " + to_string(course.done - course.first + 5);
    Output(whole + " --model resumed.json --resume " + file);
    Output(whole + " --model unbroken.json");
    EXPECT_TRUE(Read("resumed.json") == Read("unbroken.json")) << words;
  }

  const std::string train_ =
      "train data.csv --label y objective=binary:logistic max_depth=3 subsample=0.8";
  const std::string endless_ = " --rounds 100000000";
};

TEST_F(LongRun, KilledAtAnyMomentLeavesNoFileOrOneThatResumesToTheSameBytes) {
  const std::string words = train_ + " rate_drop=0.1 --rounds 16 --early-stop 8 --model m.json";
  const std::string saving = words + " --checkpoint-every 1";
  const auto start = std::chrono::steady_clock::now();
  Output(saving);
  const std::chrono::duration<double> length = std::chrono::steady_clock::now() - start;
  Output(words);
  const std::string unbroken = Read("m.json");

  std::mt19937 engine(0);
  std::uniform_real_distribution<double> moment(0.001, 1.1 * length.count());
  int unfinished = 0;
  for (int kill = 0; kill < (kSanitized ? 30 : 200) && !HasFailure(); ++kill) {
    Shell("rm -f m.json; timeout -s KILL " + to_string(moment(engine)) + " " + Command() + saving);
    if (!std::filesystem::exists(folder() / "m.json")) continue;
    unfinished += LoadModel(folder() / "m.json").checkpoint.empty() ? 0 : 1;
    Output(words + " --resume m.json");
    EXPECT_TRUE(Read("m.json") == unbroken) << "kill " << kill;
  }
  EXPECT_GT(unfinished, 0);
}

TEST_F(LongRun, ThatIsInterruptedSavesAPartialFileAndLeavesTheOldModel) {
  for (const auto& [signal, status] : {std::pair{"INT", 130}, std::pair{"TERM", 143}}) {
    Shell("rm -f m.json.partial");
    Write("m.json", "old");
    const Outcome outcome = Signalled(signal, train_ + endless_ + " --model m.json");
    EXPECT_EQ(outcome.status, status);
    ExpectHolds(outcome.err, {"interrupted after round", "--resume m.json.partial"});
    EXPECT_EQ(Read("m.json"), "old");
    ExpectResumes(train_, "m.json.partial");
  }
}

TEST_F(LongRun, ThatIsInterruptedReplacesNothingButAShorterRun) {
  const std::string quick = train_ + endless_ + " --model m.json";
  const std::string slow = quick + " num_parallel_tree=200";
  Write("m.json.partial", "notes");
  ExpectHolds(Signalled("TERM", slow, 1).err, {"--resume m.json.partial2)"});
  ExpectHolds(Signalled("TERM", quick, 300).err, {"--resume m.json.partial2)"});
  const std::string longest = Read("m.json.partial2");
  Shell("ln -s nowhere m.json.partial3");
  ExpectHolds(Signalled("TERM", slow, 1).err, {"--resume m.json.partial4)"});
  EXPECT_EQ(Read("m.json.partial"), "notes");
  EXPECT_TRUE(Read("m.json.partial2") == longest);
}

TEST_F(LongRun, ThatForgetsToResumeOrResumesAShorterRunDoesNotReplaceItsCheckpoint) {
  const std::string words = train_ + " --model m.json --checkpoint-every 1000000";
  Signalled("TERM", words + endless_, 300);
  Signalled("TERM", train_ + endless_ + " --model m.json num_parallel_tree=200", 1);
  const std::string checkpoint = Read("m.json");
  Write("copy.json", checkpoint);
  for (const char* more : {"", " --resume m.json.partial", " --continue copy.json"}) {
    ExpectError(words + " --rounds 1" + more,
                {"stopped after round", "--resume m.json;", "delete"});
  }
  EXPECT_TRUE(Read("m.json") == checkpoint);
  const int64_t done = LoadModel(folder() / "copy.json").rounds();
  Output(words + " --resume copy.json --rounds " + to_string(done + 1));
  Write("m.json", checkpoint);
  Output(words + " --rounds 1 --continue m.json");
  Output(words + " --rounds 1");
}

TEST_F(LongRun, ThatAskedForCheckpointsSavesAtTheModelsPath) {
  EXPECT_EQ(
      Signalled("TERM", train_ + endless_ + " --model m.ubj --checkpoint-every 1000000").status,
      143);
  EXPECT_FALSE(std::filesystem::exists(folder() / "m.ubj.partial"));
  ExpectHolds(Output("inspect m.ubj"), {"checkpoint   after round", "of 100000000"});
  EXPECT_EQ(Lines(Output("predict data.csv --model m.ubj")).size(), 601);
  ExpectResumes(train_, "m.ubj");
}

TEST_F(LongRun, ResumesWithAnOffsetHeldOutRowsValidationPagesOrAModelToContinue) {
  Output(train_ + " --rounds 2 --model start.json");
  for (const std::string more :
       {" --offset gap", " --weight gap", " --ignore b --categorical a", " --hold-out 0.3",
        " --valid data.csv", " --memory-limit 32M", " --continue start.json"}) {
    Shell("rm -f m.json.partial");
    Signalled("TERM", train_ + more + endless_ + " --model m.json");
    ExpectResumes(train_ + more, "m.json.partial");
  }
}

TEST_F(LongRun, ResumesARankersPositionBiases) {
  const std::string ranking =
      "train data.csv --label y --qid a subsample=0.8 lambdarank_unbiased=true";
  Signalled("TERM", ranking + endless_ + " --model m.json", 5);
  ExpectResumes(ranking, "m.json.partial");
}

TEST_F(LongRun, DoesNotTakeAnEarlierRunsModelForItsOwn) {
  Output(train_ + " --rounds 4 --model m.json");
  ExpectError(train_ + " --rounds 4 --model m.json --continue m.json --resume m.json",
              {"no checkpoint"});
  Signalled("TERM", train_ + endless_ + " --model other.json");
  ExpectError(train_ + " --model x.json --continue m.json --resume other.json.partial",
              {"began with 0 rounds", "has 4"});
  Write("data.csv", Rows(610));
  ExpectError(train_ + " --rounds 4 --model m.json --resume m.json",
              {"a finished model", "does not grow its first round"});
}

TEST_F(LongRun, FindsOutFirstIfItCouldNotSaveOnAnInterruption) {
  Shell("mkdir m.json.partial");
  ExpectError(train_ + endless_ + " --model m.json", {"m.json.partial", "Is a directory"});
}

TEST_F(LongRun, SavesWithNoProcAndKeepsAModelThatCannotTakeItsPlace) {
  if (kSanitized || Shell("unshare -rm true").status != 0)
    GTEST_SKIP() << "mounts cannot be made here";
  const std::string words = Command() + train_ + " --rounds 2 --model m.json";
  // With no /proc, the loader cannot find libraries from where the program lies.
  Write("bare.sh", "mount -t tmpfs none /proc && LD_LIBRARY_PATH=" +
                       ForShell(installation_ / "lib") + " " + words);
  EXPECT_EQ(Shell("unshare -rm sh bare.sh").status, 0);
  Write("mounted.sh", "mount --bind m.json m.json && " + words);
  ExpectHolds(Shell("unshare -rm sh mounted.sh").err, {"busy", "it is saved as ", "/.graft-"});
  EXPECT_EQ(Shell("cmp m.json .graft-*").status, 0);
}

TEST_F(LongRun, RefusesToResumeWithOtherDataOrParameters) {
  Signalled("TERM", train_ + endless_ + " --model m.json");
  const std::string resume = train_ + " --model m.json --resume m.json.partial";
  ExpectError(resume + " eta=0.1", {"cannot resume", "eta was 0.3 and is now 0.1"});
  ExpectError(resume + " --rounds 1", {"cannot resume to 1 rounds"});
  Write("data.csv", Rows(600).replace(15, 1, "5"));
  ExpectError(resume, {"the features of the training data have changed"});
  Write("data.csv", Rows(601));
  ExpectError(resume, {"was 600 and is now 601"});
  EXPECT_FALSE(std::filesystem::exists(folder() / "m.json"));
}

TEST_F(LongRun, RefusesAColumnThatItDidNotTrainOnUnlessItWentOnFromAModel) {
  Signalled("TERM", train_ + endless_ + " --ignore gap --model m.json");
  ExpectError(train_ + " --model x.json --resume m.json.partial",
              {"cannot resume", "the column \"gap\"", "--ignore"});

  Output(train_ + " --rounds 2 --ignore gap --model start.json");
  Signalled("TERM", train_ + endless_ + " --continue start.json --model n.json");
  ExpectResumes(train_ + " --continue start.json", "n.json.partial");
}

TEST_F(LongRun, CannotKeepCheckpointsInAPipe) {
  ExpectError(train_ + " --model /dev/null --checkpoint-every 2",
              {"--checkpoint-every needs a file"});
}

TEST_F(LongRun, SaysSoWhenItsOutputsPipeIsClosed) {
  Output(train_ + " --rounds 1 --model m.json");
  Write("many.csv", Rows(100'000));
  const Outcome outcome =
      Shell("{ " + Command() + "predict many.csv --model m.json; echo $? >status; } | true");
  EXPECT_EQ(Read("status"), "1\n");
  ExpectHolds(outcome.err, {"graft: cannot write to standard output: Broken pipe"});
}

TEST_F(LongRun, OutlivesTheReaderOfItsLog) {
  Shell(Command() + train_ + " --rounds 300 --model m.json 2>&1 | true");
  EXPECT_EQ(LoadModel(folder() / "m.json").rounds(), 300);
}

TEST_F(LongRun, KeepsItsLastCheckpointWhenTheNextDoesNotFit) {
  const Outcome outcome = Shell("ulimit -f 40; " + Command() + train_ + endless_ +
                                " --model m.json --checkpoint-every 1");
  EXPECT_EQ(outcome.status, 1);
  ExpectHolds(outcome.err, {"m.json: cannot save the model: File too large"});
  ExpectResumes(train_, "m.json");
}

}  // namespace
}  // namespace graft::test
