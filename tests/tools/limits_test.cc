// Input past each limit is refused by name, and ordinary work is done, in 2 GiB of addresses.
#include <random>

#include "support/command.h"
#include "support/sanitizers.h"

namespace graft::test {
namespace {

using std::to_string;

class UnderACap : public CommandTest {
 protected:
  UnderACap() {
    Fit("x,y\n1,2\n3,4\n");
    if (!kSanitized) launcher_ = "prlimit --as=2147483648 ";
  }

  void ExpectModelRefused(const std::string& from, const std::string& to,
                          std::initializer_list<std::string> parts) const {
    std::string text = Read("model.json");
    Write("bad.json", text.replace(text.rfind(from), from.size(), to));
    ExpectError("predict train.csv --model bad.json", parts);
  }
};

TEST_F(UnderACap, OrdinaryWorkRunsOnManyThreads) {
  std::string text = "a,b,c,y\n";
  for (int row = 0; row < 200'000; ++row) {
    text += to_string(row % 997) + ",w" + to_string(row % 13) + "," + to_string(row) + "," +
            to_string(row % 7) + "\n";
  }
  Write("data.csv", text);
  Output("train data.csv --label y --model many.json --rounds 5 --threads " +
         std::string(kSanitized ? "64" : "4096"));
  Output("train data.csv --label y --model one.json --rounds 5 --threads 1");
  EXPECT_TRUE(Read("many.json") == Read("one.json"));
  EXPECT_EQ(Lines(Output("predict data.csv --model one.json --threads 64")).size(), 200'001);
}

TEST_F(UnderACap, HistogramsThatFillTheMemoryAreNamedWithTheWayToShrinkThem) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer needs more addresses";
  std::mt19937 random;
  std::string text;
  for (int row = 0; row < 20'000; ++row) {
    text += to_string(random() % 1000);
    for (int column = 1; column <= 100; ++column) {
      text += " " + to_string(column) + ":" + to_string(random() % 1000);
    }
    text += "\n";
  }
  Write("data.libsvm", text);
  launcher_ = "prlimit --as=536870912 ";
  const std::string train =
      "train data.libsvm --model m.json --rounds 1 --threads 1 "
      "objective=reg:squarederror grow_policy=symmetric ";
  ExpectError(train + "max_depth=16",
              {"MiB of these trees' histograms", "lower max_bin, max_depth", "out of host memory"});
  Output(train + "max_depth=6");
}

TEST_F(UnderACap, AnIndexPastTheLastColumnIsRefused) {
  for (const std::string index : {"67108864", "4000000000", "99999999999999999999"}) {
    Write("data.libsvm", "1 2:1\n0 " + index + ":1\n");
    ExpectError("train data.libsvm --model m.json",
                {"data.libsvm:2", index, "limit of 67108864 columns"});
  }
}

TEST_F(UnderACap, ALineWithNoEndIsRefusedWhereverItIs) {
  std::string rows;
  for (int row = 0; row < 50'000; ++row) rows += "1 2\n";
  const std::string line(70 << 20, '7');
  Write("first.libsvm", line);
  ExpectError("train first.libsvm --model m.json", {"first.libsvm:1:", "limit of 64 MiB"});
  ExpectError("train first.libsvm --model m.json --format csv --label 1",
              {":1:", "limit of 64 MiB"});
  for (const std::string& after : {std::string(), "\n" + rows}) {
    Write("later.csv", "x y\n" + rows + line + after);
    ExpectError("train later.csv --model m.json --label y",
                {"later.csv:50002:", "limit of 64 MiB"});
  }
}

TEST_F(UnderACap, ALineWithNoEndIsRefusedBeforeItIsAllUnpacked) {
  // Gzip files may be joined. This one unpacks to 3 GB.
  Shell(
      "head -c 30000000 /dev/zero | tr '\\0' 7 | gzip > part; "
      "for i in $(seq 100); do cat part; done > long.csv.gz");
  ExpectError("train long.csv.gz --model m.json --label 1", {"long.csv.gz", "limit of 64 MiB"});
}

TEST_F(UnderACap, AMillionBracketsAreRefused) {
  Write("deep.json", std::string(1'000'000, '['));
  ExpectError("inspect deep.json", {"nested past the limit of 64"});
  Write("deep.ubj", "{i\1a" + std::string(1'000'000, '['));
  ExpectError("inspect deep.ubj", {"nested past the limit of 64"});
}

TEST_F(UnderACap, AModelsCountsAreCheckedBeforeTheyTakeMemory) {
  ExpectModelRefused(R"("num_feature":"1")", R"("num_feature":"4000000000")",
                     {"4000000000 columns", "limit is 67108864"});
  ExpectModelRefused(R"("num_class":"0")", R"("num_class":"2000000000")",
                     {"classes", "limit is 1048576"});
  ExpectModelRefused(R"("num_nodes":"3")", R"("num_nodes":"2000000000")",
                     {"expected 2000000000 items"});
}

TEST_F(UnderACap, TooManyClassesOrTooGreatADepthIsRefused) {
  Write("data.csv", "x,y\n1,0\n2,4000000000\n");
  ExpectError("train data.csv --label y --model m.json objective=multi:softprob num_class=20000",
              {"num_class", "10000"});
  ExpectError("train data.csv --label y --model m.json max_depth=10001", {"max_depth", "10000"});
}

// Threads take addresses too, up to half of them.
TEST_F(UnderACap, AMillionHashedFeaturesTrainOnAnyThreadsAndThreeMillionOnTwo) {
  if (kSanitized) GTEST_SKIP() << "the cap is not set under a sanitizer";
  for (const auto& [index, threads] : {std::pair{1 << 20, 64}, std::pair{3'000'000, 2}}) {
    Write("data.libsvm", "4 2:1\n0 " + to_string(index) + ":1\n");
    const std::string words = " data.libsvm --model wide.json --threads " + to_string(threads);
    Output("train" + words + " --rounds 1 eta=1 lambda=0");
    EXPECT_THAT(Lines(Output("predict" + words)), testing::ElementsAre(testing::_, "4", "0"));
  }
}

TEST_F(UnderACap, RunningOutOfMemoryIsAnErrorThatSuggestsPages) {
  if (kSanitized) GTEST_SKIP() << "the cap is not set under a sanitizer";
  Write("data.libsvm", "1 2:1\n0 60000000:1\n");
  ExpectError("train data.libsvm --model m.json", {"60000001 columns", "no memory", "MiB"});

  launcher_ = "prlimit --as=200000000 ";
  std::string row = "1";
  for (int column = 0; column < 100; ++column) row += " " + to_string(column) + ":1";
  Shell("yes '" + row + "' | head -n 250000 > data.libsvm");
  const std::string train = "train data.libsvm --model m.json --rounds 1 --threads 1";
  ExpectError(train, {"out of host memory", "more bytes were needed", "--memory-limit"});
  Output(train + " --memory-limit 64M");

  std::string list = "[";
  for (int item = 0; item < 15'000'000; ++item) list += "0,";
  Write("long.json", list + "0]");
  ExpectError("inspect long.json", {"out of host memory"});
}

}  // namespace
}  // namespace graft::test
