#include <string>
#include <vector>

#include "reader_test.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Libsvm : public ReaderTest {
 protected:
  Libsvm() : ReaderTest(".svm") {}
};

TEST_F(Libsvm, GivesOneCsrPageWithSortedIndicesAndStoredZeros) {
  const auto matrix = Read("# a comment\r\n  +1 5:0 3:1.5 # a:b\r\n\r\n-1\r\n0.5\t4:-2e1");
  const Page page = matrix->ReadPage(0);
  EXPECT_EQ(page.layout, GRAFT_CSR);
  EXPECT_THAT(Items<int64_t>(page.offsets), ElementsAre(0, 2, 2, 3));
  EXPECT_THAT(Items<int32_t>(page.indices), ElementsAre(3, 5, 4));
  EXPECT_THAT(Items<float>(page.values), ElementsAre(1.5, 0, -20));
  EXPECT_THAT(Items(matrix->Info().labels), ElementsAre(1, -1, 0.5));
  EXPECT_EQ(matrix->Info().entries, 3);
  EXPECT_EQ(matrix->Info().columns, std::vector<Column>(6));
}

TEST_F(Libsvm, ReadsAnEmptyFileAsZeroRows) {
  const auto matrix = Read("");
  EXPECT_EQ(matrix->Info().rows, 0);
  EXPECT_EQ(matrix->ReadPage(0).rows, 0);
}

TEST_F(Libsvm, NamesTheLineAndTheFault) {
  const std::pair<std::string, const char*> cases[] = {
      {"1 3:1 2:1 3:2", "index 3 is given twice"},
      {"1 -1:1", "the index in \"-1:1\" is below 0"},
      {"1 67108864:1", "the index in \"67108864:1\""},
      {"1 99999999999:1", "the index in \"99999999999:1\""},
      {"1 1:1 qid:3", "\"qid:3\" is out of place"},
      {"1 qid: 3 1:1", "the query id is empty"},
      {"1 3", "\"3\" is not of the form index:value"},
      {"1 1.5:3", "\"1.5:3\" is not of the form"},
      {"1 3:", "the value in \"3:\" is not a number"},
      {"1 3:1,5", "the value in \"3:1,5\" is not a number"},
      {"3:1 4:1", "the line has a weight after its label, though those above have none"},
      {"1:-2 4:1", "the weight in \"1:-2\" is not a finite number of 0 or more"},
      {"nan 4:1", "the label \"nan\""},
  };
  for (const auto& [line, message] : cases) {
    EXPECT_THAT(Failure("0 1:1\n\n" + line), HasSubstr(std::string("data.svm:3: ") + message));
  }
}

TEST_F(Libsvm, ReadsQueryIdsAndKeepsZerosAndIndicesAsWritten) {
  std::string text;
  for (int row = 0; row < 12; ++row) {
    text += "\n  1 qid:" + std::to_string(1 + row / 4) + " 1:0 2:1 3:0 4:0.5 5:0";
  }
  const auto matrix = Read(text);
  EXPECT_THAT(Items(matrix->Info().queries), ElementsAre(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2));
  EXPECT_EQ(matrix->Info().entries, 60);
  EXPECT_THAT(Items(View<const int32_t>(matrix->ReadPage(0).indices).Rows(0, 6)),
              ElementsAre(1, 2, 3, 4, 5, 1));
}

TEST_F(Libsvm, TakesAnyQueryIdsInAnyOrderButOnEveryLine) {
  EXPECT_THAT(Items(Read("1 qid:z 0:1\n0 qid:7\n0\tqid:z\n")->Info().queries),
              ElementsAre(0, 1, 0));
  EXPECT_TRUE(Read("1 0:1")->Info().queries.empty());
  EXPECT_THAT(Failure("1 qid:1 0:1\n\n0\n1 qid:1"), HasSubstr("data.svm:3: the line has no qid"));
}

TEST_F(Libsvm, ReadsAWeightAfterEachLabel) {
  const auto matrix = Read("1:0.5 qid:4 0:7\n-1:2 qid:4\n");
  EXPECT_THAT(Items(matrix->Info().labels), ElementsAre(1, -1));
  EXPECT_THAT(Items(matrix->Info().weights), ElementsAre(0.5, 2));
  EXPECT_EQ(Cells(matrix), (Table{{7}, {kMissing}}));
  EXPECT_EQ(log, "");
  Read("1:0.5 2:1\n3:2\n");
  EXPECT_THAT(log, HasSubstr("put a label, such as 0, before them"));
}

TEST_F(Libsvm, NeverGuessesTheBaseOfItsIndices) {
  EXPECT_EQ(Cells(Read("0 3:7")), (Table{{kMissing, kMissing, kMissing, 7}}));
  parameters = {{"index_base", "1"}};
  EXPECT_EQ(Cells(Read("0 1:5 3:7")), (Table{{5, kMissing, 7}}));
  EXPECT_EQ(Cells(Read("0 3:7")), (Table{{kMissing, kMissing, 7}}));
  EXPECT_THAT(Failure("0 0:7"), HasSubstr("pass index_base=0"));
}

TEST_F(Libsvm, IgnoresUsesExceptThoseThatItCannotSupply) {
  EXPECT_THAT(Failure("1 0:1", {{"days", Role::kBaseMargin}}),
              HasSubstr("\"days\" to take offsets"));
  EXPECT_EQ(Read("1 0:1", {{"y", Role::kLabel}, {"w", Role::kWeight, true}})->Info().rows, 1);
  EXPECT_THAT(Failure("1 0:1", {{"w", Role::kWeight}}), HasSubstr("no column \"w\""));
}

TEST_F(Libsvm, ReadsALargeFileAlikeOnAnyNumberOfThreads) {
  std::string text;
  std::vector<float> labels;
  std::vector<int64_t> offsets = {0};
  std::vector<int32_t> indices;
  for (int row = 0; row < 40'000; ++row) {
    text += std::to_string(row);
    labels.push_back(static_cast<float>(row));
    for (int index = row; index < row + row % 4; ++index) {
      text += " " + std::to_string(index) + ":1";
      indices.push_back(index);
    }
    text += "\n";
    offsets.push_back(std::ssize(indices));
  }
  for (const int threads : {1, 2, 7}) {
    host.threads = threads;
    const auto matrix = Read(text);
    EXPECT_TRUE(Items(matrix->Info().labels) == labels);
    EXPECT_TRUE(Items<int64_t>(matrix->ReadPage(0).offsets) == offsets);
    EXPECT_TRUE(Items<int32_t>(matrix->ReadPage(0).indices) == indices);
    EXPECT_EQ(matrix->Info().columns.size(), indices.back() + 1);
  }
}

}  // namespace
}  // namespace graft::test
