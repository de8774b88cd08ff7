// Each rank's share of a file.
#include "support/files.h"
#include "graft/binary.h"
#include "ranks/ranks.h"
#include "training/training.h"

namespace graft::test {
namespace {

using std::to_string;
using testing::Each;
using testing::HasSubstr;

class SharedFile : public testing::Test {
 protected:
  FileRequest Write(const std::string& name, const std::string& text,
                    std::vector<ColumnUse> uses = {{"y", Role::kLabel}}) const {
    return {.path = folder_.Write(name, text), .uses = std::move(uses)};
  }

  // Returns how many rows each of 5 ranks had.
  static std::vector<int64_t> ExpectSameModel(const FileRequest& request,
                                              Split split = Split::kRows) {
    const Parameters parameters = Parse("min_child_weight=0");
    const Host quiet{.log = [](LogLevel, std::string_view) {}};
    const Model expected =
        Booster(Dataset::Read(request, {}, {}, quiet), parameters, quiet).Train({.rounds = 2});
    EXPECT_GT(expected.trees[0].nodes(), 1);
    std::vector<int64_t> rows(5);
    for (const int ranks : {2, 3, 5}) {
      OnRanks(ranks, split, [&](const Host& host, int rank) {
        const Dataset data = Dataset::Read(request, {}, {}, host);
        rows[rank] = data.Info().rows;
        EXPECT_TRUE(SameFile(Booster(data, parameters, host).Train({.rounds = 2}), expected))
            << request.path;
      });
    }
    return rows;
  }

  static std::vector<std::string> Errors(const FileRequest& request) {
    return ErrorsOnRanks(3, Split::kRows,
                         [&](const Host& host, int) { Dataset::Read(request, {}, {}, host); });
  }

  // line(row) for each, under a header.
  template <class Line>
  static std::string Lines(std::string text, int rows, const Line& line) {
    for (int row = 0; row < rows; ++row) text += line(row);
    return text;
  }

  static std::string Wide() {
    return Lines("a,b,y,c,wood,d\r\n", 1000, [](int row) {
      return to_string(row % 7) + "," + to_string(row * 7 % 31) + "," +
             (row > 990     ? "rare"
              : row % 7 > 3 ? "yes"
                            : "no") +
             "," + to_string(row % 3) + "," +
             (row < 500      ? "NA"
              : row > 980    ? "ash"
              : row % 2 == 0 ? "oak"
                             : "elm") +
             "," + to_string(row) + "\r\n";
    });
  }

  static std::string Libsvm() {
    return Lines("# a comment\n", 600, [](int row) {
      return to_string(row % 3) + " qid:" + to_string(row / 17) + " " + to_string(row % 3) +
             ":1 4:" + to_string(row % 11) + (row > 590 ? " 9:1\n" : "\n");
    });
  }

  TempDirectory folder_;
};

TEST_F(SharedFile, GivesEachRankItsShareWithTheCategoriesAndClassesOfAll) {
  EXPECT_THAT(ExpectSameModel(Write("a.csv", Wide())),
              Each(testing::AllOf(testing::Gt(180), testing::Lt(220))));
}

TEST_F(SharedFile, IsDividedBetweenRecordsThoughQuotesHoldWhatLooksLikeThem) {
  ExpectSameModel(Write("a.csv", Lines("x,note,y\n", 12, [](int row) {
                          return to_string(row) + ",\"" +
                                 Lines("", 40 * (row % 3), [](int) { return "1,two,3\n"; }) +
                                 "end\"," + to_string(row % 5) + "\n";
                        })));
}

TEST_F(SharedFile, MayHaveFewerRowsThanThereAreRanks) {
  EXPECT_THAT(ExpectSameModel(Write("a.csv", "x,y\n1,1\n2,5\n3,9\n")), testing::Contains(0));
}

TEST_F(SharedFile, KeepsQueriesWhole) {
  const auto line = [](int row) {
    return "q" + to_string(row / 37) + "," + to_string(row % 5) + "," + to_string(row % 5 / 2) +
           "\n";
  };
  for (const int64_t rows : ExpectSameModel(Write("a.csv", Lines("id,x,y\n", 370, line),
                                                  {{"y", Role::kLabel}, {"id", Role::kQuery}}))) {
    EXPECT_EQ(rows % 37, 0);
  }
  ExpectSameModel(Write("a.svm", Libsvm(), {}));
}

TEST_F(SharedFile, MayBeReadInPagesOrInTheBinaryFormAndByColumns) {
  for (FileRequest request : {Write("a.csv", Wide()), Write("a.svm", Libsvm(), {})}) {
    Save(Dataset::Read(request), folder_.path() / "a.graft");
    for (const Split split : {Split::kRows, Split::kColumns}) {
      ExpectSameModel({.path = folder_.path() / "a.graft"}, split);
      for (const int64_t page_bytes : {0, 2000}) {
        request.paging.page_bytes = page_bytes;
        ExpectSameModel(request, split);
      }
    }
  }
}

TEST_F(SharedFile, NamesTheLineOfABadCellWhicheverRankHasIt) {
  const auto line = [](int row) { return (row == 250 ? "oops" : to_string(row)) + ",1\n"; };
  EXPECT_THAT(Errors(Write("a.csv", Lines("x,y\n", 300, line))),
              Each(HasSubstr("a.csv:252: column \"x\": \"oops\" is not a number")));
  const auto ragged = [](int row) { return to_string(row) + (row == 250 ? ",1,2\n" : ",1\n"); };
  EXPECT_THAT(Errors(Write("b.csv", Lines("x,y\n", 300, ragged))),
              Each(HasSubstr("b.csv:252: the row has 3 cell(s)")));
}

TEST_F(SharedFile, IsRefusedIfAQuerysRowsAreScattered) {
  const auto line = [](int row) { return to_string(row % 9) + "," + to_string(row) + ",1\n"; };
  EXPECT_THAT(Errors(Write("a.csv", Lines("id,x,y\n", 300, line),
                           {{"y", Role::kLabel}, {"id", Role::kQuery}})),
              Each(HasSubstr("sort it by query")));
}

TEST_F(SharedFile, IsRefusedIfTheRanksCopiesOrWaysOfReadingDiffer) {
  const FileRequest copies[] = {Write("a.csv", "x,y\n1,2\n"), Write("b.csv", "x,y\n1,2\n3,4\n")};
  EXPECT_THAT(
      ErrorsOnRanks(2, Split::kRows,
                    [&](const Host& host, int rank) { Dataset::Read(copies[rank], {}, {}, host); }),
      Each(HasSubstr("8 bytes on rank 0 and 12 on rank 1")));
  EXPECT_THAT(ErrorsOnRanks(2, Split::kRows,
                            [&](const Host& host, int rank) {
                              Dataset::Read(copies[0], {}, {{"missing", to_string(rank)}}, host);
                            }),
              Each(HasSubstr("rank 1 has missing=1")));
}

TEST_F(SharedFile, MayBeNarrowerThanTheModelThatPredictsItByColumns) {
  const Model model = Booster(Dataset::Read(Write("a.svm", Libsvm(), {})), {}).Train({.rounds = 2});
  const FileRequest narrow = Write("b.svm", "0 qid:1 2:1 4:3\n0 qid:1 1:1\n", {});
  OnRanks(2, Split::kColumns, [&](const Host& host, int) {
    EXPECT_EQ(Scorer(model, {}, host).Predict(Dataset::Read(narrow, {}, {}, host)),
              Scorer(model).Predict(Dataset::Read(narrow)));
  });
}

TEST_F(SharedFile, OfEachRanksOwnGivesTheModelOfTheFilesJoined) {
  const std::string parts[] = {"1,oak,no\n2,oak,no\n3,elm,yes\n", "", "4,,maybe\n5,,no\n",
                               "6,ash,yes\n7,oak,no\n"};
  std::string all = "x,wood,y\n";
  for (int rank = 0; const std::string& part : parts) {
    Write("part" + to_string(rank++) + ".csv", "x,wood,y\n" + part);
    all += part;
  }
  const Parameters parameters = Parse("min_child_weight=0");
  FileRequest request = Write("all.csv", all);
  const Model expected = Booster(Dataset::Read(request), parameters).Train({.rounds = 2});
  request.path = folder_.path() / "part{rank}.csv";
  OnRanks(4, Split::kRows, [&](const Host& host, int) {
    const Dataset data = Dataset::Read(request, {}, {}, host);
    EXPECT_TRUE(SameFile(Booster(data, parameters, host).Train({.rounds = 2}), expected));
  });
}

}  // namespace
}  // namespace graft::test
