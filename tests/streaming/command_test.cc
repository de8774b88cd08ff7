// The command under --memory-limit and --cache.
#include "support/command.h"
#include "support/sanitizers.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <regex>

namespace graft::test {
namespace {

class Limit : public CommandTest {
 protected:
  void SetUp() override { std::filesystem::create_directory(folder() / "cache"); }
  void TearDown() override { EXPECT_TRUE(std::filesystem::is_empty(folder() / "cache")); }

  // A row is an id, a category, `numbers` digits and the label. Every seventh digit is missing.
  void WriteTable(const std::string& name, int64_t rows, int numbers) const {
    std::ofstream file(folder() / name);
    file << "id,tree";
    for (int i = 0; i < numbers; ++i) file << ",x" << i;
    file << ",y\n";
    uint64_t state = 1;
    for (int64_t row = 0; row < rows; ++row) {
      std::string line = std::to_string(row) + ',' + static_cast<char>('z' - row / 1000 % 5);
      int sum = 0;
      for (int i = 0; i < numbers; ++i) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const int digit = static_cast<int>(state >> 61);
        line += ',';
        if (digit < 7) line += static_cast<char>('0' + digit);
        if (i < 3) sum += digit;
      }
      file << line << (sum + row / 1000 % 5 > 9 ? ",yes\n" : ",no\n");
    }
  }

  // The most memory that was resident in a run, which must succeed.
  int64_t PeakMebibytes(const std::string& words) const {
    const std::string line = "cd " + ForShell(folder()) + " && exec " +
                             ForShell(installation_ / "bin" / "graft") + " " + words +
                             " --threads 2 >/dev/null 2>.stderr";
    const pid_t child = fork();
    if (child == 0) _exit(execl("/bin/sh", "sh", "-c", line.c_str(), nullptr));
    int status = -1;
    rusage usage{};
    wait4(child, &status, 0, &usage);
    EXPECT_EQ(status, 0) << words << "\n" << Read(".stderr");
    return usage.ru_maxrss >> 10;
  }

  // From the least limit, takes each that an error suggests, and expects the last to hold.
  void ExpectSuggestionsToWork(const std::string& words) const {
    SCOPED_TRACE(words);
    const std::regex suggestion("memory limit is too small.*at least (\\d+) MiB");
    const auto under = [&](int64_t limit) {
      return words + " --cache cache --memory-limit " + std::to_string(limit) + "M";
    };
    int64_t limit = 32;
    std::smatch parts;
    for (Outcome run = Graft(under(limit)); run.status != 0; run = Graft(under(limit))) {
      ASSERT_TRUE(std::regex_search(run.err, parts, suggestion)) << run.err;
      ASSERT_GT(std::stoll(parts[1]), limit);
      limit = std::stoll(parts[1]);
    }
    EXPECT_GT(limit, 32);
    if (kSanitized) return;
    EXPECT_LE(PeakMebibytes(under(limit)), limit);
  }

  const std::string limit_ = " --memory-limit 96M --cache cache";
};

TEST_F(Limit, ChangesNoResultOfAnyCommand) {
  WriteTable("data.csv", 30'000, 30);
  const std::string training = " data.csv --label y --ignore id --rounds 3 max_depth=3";
  for (const std::string more : {"", " --valid data.csv", " --early-stop 2"}) {
    Output("train --model model.json" + training + more);
    Output("train --model paged.json" + training + more + limit_);
    EXPECT_EQ(Read("paged.json"), Read("model.json")) << more;
  }
  for (const std::string& words : std::vector<std::string>{
           "cv --folds 2" + training, "eval data.csv --model model.json",
           "predict data.csv --model model.json --classes --keep id --keep tree",
           "predict data.csv --model model.json --contribs", "report model.json data.csv"}) {
    EXPECT_TRUE(Output(words + limit_) == Output(words)) << words;
  }
}

TEST_F(Limit, HoldsForDataSeveralTimesItsSize) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer's own memory is resident too";
  WriteTable("data.csv", 100'000, 300);  // 120 MB of floats
  const std::string train = "train data.csv --label y --model model.json --rounds 2 max_depth=3";
  EXPECT_GT(PeakMebibytes(train), 120);
  for (const std::string& words :
       std::vector<std::string>{train + " --valid data.csv", "eval data.csv --model model.json",
                                "predict data.csv --model model.json --contribs",
                                "convert data.csv --label y --output data.graft",
                                "predict data.graft --model model.json"}) {
    EXPECT_LE(PeakMebibytes(words + " --memory-limit 48M --cache cache"), 48) << words;
  }
}

TEST_F(Limit, ACacheAloneOrInAUriAsksForPagesOnDisk) {
  WriteTable("data.csv", 2000, 3);
  const std::string train = "train --label y --rounds 2 --model ";
  Output(train + "model.json data.csv");
  for (const std::string words :
       {"data.csv --cache cache/run", "'data.csv?format=csv#cache/run'"}) {
    Output(train + "paged.json " + words);
    EXPECT_EQ(Read("paged.json"), Read("model.json"));
  }
  ExpectError(train + "paged.json data.csv --cache nowhere/run", {"cache", "nowhere"});
  ExpectError(train + "paged.json 'data.csv#nowhere/run'", {"cache", "nowhere"});
}

TEST_F(Limit, IsASizeWithAnyUsualUnit) {
  Fit("x,y\n1,2\n2,8\n");
  const std::string eval = "eval train.csv --model model.json --memory-limit ";
  for (const std::string size : {"32M", "33554432", "'0.5 GiB'", "34mb", "1t", "32768k"}) {
    EXPECT_EQ(Output(eval + size), "rmse 0\n");
  }
  for (const std::string size : {"much", "4X", "-1G", "1,5G", "1e30", "nan"}) {
    ExpectError(eval + size, {"--memory-limit " + size, "as in 512M"});
  }
  ExpectError(eval + "512", {"512 bytes", "at least 32M"});
  ExpectError(eval + "32MB", {"32000000 bytes", "at least 32M"});
}

TEST_F(Limit, ThatTheRowsDoNotFitIsAnErrorThatNamesOneThatHolds) {
  Fit("x0,y\n1,no\n2,yes\n");
  WriteTable("long.csv", 1'200'000, 1);
  ExpectError("train long.csv --label y --model m.json --memory-limit 32M", {"too small"});
  EXPECT_FALSE(std::filesystem::exists(folder() / "m.json"));
  const std::string training = " long.csv --label y --rounds 1 max_depth=1";
  ExpectSuggestionsToWork("train --model m.json" + training);
  ExpectSuggestionsToWork("cv --folds 3" + training);
  ExpectSuggestionsToWork("eval long.csv --model model.json");
}

TEST_F(Limit, CountsColumnsAndQueryIds) {
  const std::string options = " --model m.json --rounds 1 max_depth=1";
  WriteTable("wide.csv", 300, 10'000);
  ExpectSuggestionsToWork("train wide.csv --label y" + options);
  Write("wide.svm", "1 0:1 200000:1\n0 1:1\n");
  ExpectSuggestionsToWork("train wide.svm" + options);
  std::string text = "q,x,y\n";
  for (int row = 0; row < 200'000; ++row) {
    text += std::string(100, 'q') + std::to_string(row / 2) + (row % 2 == 0 ? ",0,0\n" : ",1,1\n");
  }
  Write("queries.csv", text);
  text = std::string();
  ExpectSuggestionsToWork("convert queries.csv --label y --qid q --output queries.graft");
}

}  // namespace
}  // namespace graft::test
