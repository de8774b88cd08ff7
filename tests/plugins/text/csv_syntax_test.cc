#include <cfloat>
#include <cmath>
#include <string>

#include "reader_test.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

using CsvSyntax = ReaderTest;

TEST_F(CsvSyntax, GivesOneDenseRowMajorPage) {
  const auto matrix = Read("a,b\n1,2\n3,\n5,6\n");
  EXPECT_THAT(matrix->Info().columns, ElementsAre(Column{"a"}, Column{"b"}));
  EXPECT_EQ(matrix->Info().rows, 3);
  EXPECT_EQ(matrix->Info().pages, 1);
  EXPECT_EQ(matrix->ReadPage(0).layout, GRAFT_DENSE);
  EXPECT_EQ(matrix->ReadPage(0).values.strides[1], 1);
  EXPECT_EQ(Cells(matrix), (Table{{1, 2}, {3, kMissing}, {5, 6}}));
}

TEST_F(CsvSyntax, ReadsOneTableHoweverItIsSaved) {
  for (const char* text : {
           "a,b\n1,x\n2,y",
           "a,b\r\n1,x\r\n2,y\r\n",
           "\xEF\xBB\xBF\"a\",b\n1,x\n2,y\n",
           "\n\na,b\n\n1,x\n \r\n2,y\n\n\n",
           "\"a\",\"b\"\r\n\"1\",\"x\"\r\n\"2\",\"y\"",
           " a , b\n1, x \n 2\t, \"y\" \n",
           "a,b\r1,x\r2,y\r",
           "a;b\n1;x\n2;y\n",
           "a\tb\n1\tx\n 2 \ty\n",
           "a | b\n1 | x\n2 | y\n",
           "sep=;\r\na;b\r\n1;x\r\n2;y\r\n",
           "a;b\n1,0;x\n2,00;y\n",
           "a,b\n\"1,0\",x\n\"2,0\",y\n",
           "a,b\nTRUE,x\n2,y\n",
           ",,\na,b,\n1,x,\n2,y,\n",
           "a,b\n1,x,\n2,y,\n",
           "a,b,\n1,x\n2,y\n",
           "Sales in May\na,b\n1,x\n2,y\n",
           "Sales, in May;\nAll shops;\n;\na;b\n1;x\n2;y\n",
           "# made on 2024-05-01\n\na,b\n1,x\n2,y\n",
           ",a,b\n0,1,x\n1,2,y\n",                              // pandas
           "\"\",\"a\",\"b\"\n\"1\",1,\"x\"\n\"2\",2,\"y\"\n",  // R's write.csv
           "\"a\"\t\"b\"\n\"1\"\t1\t\"x\"\n\"2\"\t2\t\"y\"\n",  // R's write.table
           "\"a\" \"b\"\n\"1\" 1 \"x\"\n\"2\" 2 \"y\"\n",
       }) {
    SCOPED_TRACE(text);
    const auto matrix = Read(text);
    EXPECT_THAT(matrix->Info().columns, ElementsAre(Column{"a"}, Column{"b", true, {"x", "y"}}));
    EXPECT_EQ(Cells(matrix), (Table{{1, 0}, {2, 1}}));
  }
}

TEST_F(CsvSyntax, WarnsWhereItTakesAShortHeaderToLackRowNames) {
  Read("a,b,\n1,5\n2,7\n");
  Read(",a,b\n1,5,6\n2,7,8\n");
  EXPECT_THAT(log, testing::Not(HasSubstr("a cell short")));
  EXPECT_EQ(Cells(Read("a,b\n1,5,6\n2,7,8\n")), (Table{{5, 6}, {7, 8}}));
  EXPECT_THAT(log, HasSubstr("data.csv:1: the header is a cell short"));
}

TEST_F(CsvSyntax, KeepsCommasQuotesAndNewlinesInQuotes) {
  const auto matrix = Read(
      "\"a,\"\"<[\\\t\",n\n"
      "\"x,y\",1\n"
      "\"5\"\" nail\",2\n"
      "5\" nail,3\n"
      "\"two\n\nlines\",4\n"
      "\"\",5\n"
      "\" é\",6\n");
  EXPECT_EQ(matrix->Info().columns[0],
            (Column{"a,\"<[\\\t", true, {" é", "5\" nail", "two\n\nlines", "x,y"}}));
  EXPECT_EQ(Cells(matrix), (Table{{3, 1}, {1, 2}, {1, 3}, {2, 4}, {kMissing, 5}, {0, 6}}));
}

TEST_F(CsvSyntax, TakesABlankLineInASingleColumnAsAnEmptyCell) {
  EXPECT_EQ(Cells(Read("x\n1\n\n3\n\"\"\n\n")), (Table{{1}, {kMissing}, {3}, {kMissing}}));
}

TEST_F(CsvSyntax, ReadsAHeaderAloneAsZeroRows) {
  const auto matrix = Read("a,b,y\n", {{"y", Role::kLabel}});
  EXPECT_EQ(matrix->Info().rows, 0);
  EXPECT_EQ(matrix->Info().columns.size(), 2);
  EXPECT_EQ(matrix->ReadPage(0).rows, 0);
}

TEST_F(CsvSyntax, ReadsNumbersStraightToTheNearestFloat) {
  const std::pair<std::string, float> cases[] = {
      {"0.7", 0.7F},
      {"0.70000005", std::nextafter(0.7F, 1.0F)},
      {"1.00000005960464477539062501", std::nextafter(1.0F, 2.0F)},
      {"+5", 5},
      {"True", 1},
      {"FALSE", 0},
      {"-.5", -0.5F},
      {"007.", 7},
      {"1E+3", 1000},
      {"inf", INFINITY},
      {"-Infinity", -INFINITY},
      {"-nan", kMissing},
      {"3.4028235e38", FLT_MAX},
      {"1e-45", FLT_TRUE_MIN},
      {"1e39", INFINITY},
      {"-1e99999999999999999999", -INFINITY},
      {"1" + std::string(50, '0') + "e-5", INFINITY},
      {"1e-50", 0},
      {"1e-99999999999999999999", 0},
      {"0." + std::string(60, '0') + "1e+5", 0},
  };
  for (const auto& [text, value] : cases) {
    EXPECT_EQ(Cells(Read("x\n" + text, {{"x", Role::kNumber}})), Table{{value}}) << text;
  }
  for (const char* text : {"+-1", "++1", "+", "1e", "0x10", "1 2", "1.2.3"}) {
    EXPECT_THAT(Failure("x\n"s + text, {{"x", Role::kNumber}}), HasSubstr("is not a number"));
  }
}

TEST_F(CsvSyntax, NamesTheLineAndTheFault) {
  const std::pair<std::string, const char*> cases[] = {
      {"a,b\n\"x\ny\",2\n\n300\n", "data.csv:5: the row has 1 cell(s), but those above have 2"},
      {"a,b\n1,2,3\n", "data.csv:2: the row has 3 cell(s)"},
      {"a,b\n0,5,6\n1,7,8\n2,9,4\n", "row names included"},
      {"a,b\r\n1,2\r\n3,4\r\n5,6,7\r\n8,9\r\n", "data.csv:4: the row has 3 cell(s)"},
      {"a,b\r1,2\r3,4\r5\r", "data.csv:4: the row has 1 cell(s)"},
      {"a,b\n1,2\n3,4\na,b\n5,6\n",
       "data.csv:4: column \"a\": \"a\" is not a number (remove the row"},
      {"a,b\n1,\"x\n2,y\n", "data.csv:2: a quote opens here and never closes"},
      {"a,b\n1,\"x\n2,\"y\"\n", "data.csv:2: a quote opens here and does not close"},
      {"a,b,a\n1,2,3\n", "columns 1 and 3 are both named \"a\""},
      {"a,,c\n0,1,2\n", "data.csv:2: column 2 has no name"},
      {"1 3:0.5 4:1\n0 2:1\n", "pass --format libsvm"},
      {"# a note\n1:2 qid:7 3:0.5\n", "pass --format libsvm"},
      {"", "data.csv: the file is empty"},
      {"\xEF\xBB\xBF\r\n", "the file is empty"},
      {"\xFF\xFEx\0\n\0"s, "UTF-16"},
      {"PK\x03\x04\0"s, "neither plain text nor gzip"},
      {"gr\xF6sse\n1\n", "data.csv:1: the name \"gr"},
      {"a\nx\nK\xF6ln\n", "is not UTF-8"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(Failure(text), HasSubstr(message));
}

TEST_F(CsvSyntax, SaysWhyAFileCannotBeRead) {
  EXPECT_THAT([&] { ReadPath(folder.path() / "é.csv"); }, FailsWith("é.csv", "No such file"));
  EXPECT_THAT([&] { ReadPath(folder.path()); }, FailsWith("Is a directory"));
}

TEST_F(CsvSyntax, ReadsALargeFileAlikeOnAnyNumberOfThreads) {
  constexpr int kRows = 60'000;
  std::string text = "n,quoted,late\n";
  Table expected;
  for (int row = 0; row < kRows; ++row) {
    const int letter = 25 - row * 26 / kRows;
    const bool late = row > kRows / 2;
    text += std::to_string(row) + ",\"" + static_cast<char>('a' + letter) + "\n\"\",\n\"," +
            (late ? "word\n" : "\n");
    expected.push_back({static_cast<float>(row), static_cast<float>(letter), late ? 0 : kMissing});
  }
  for (const int threads : {1, 2, 7}) {
    host.threads = threads;
    EXPECT_TRUE(Cells(Read(text)) == expected) << threads;
  }
}

TEST_F(CsvSyntax, ReportsTheFirstFaultOnAnyNumberOfThreads) {
  std::string text = "a,b\n";
  for (int line = 2; line < 200'000; ++line) text += line < 30'000 ? "1,2\n" : "1,2,3\n";
  for (const int threads : {1, 2, 7}) {
    host.threads = threads;
    EXPECT_THAT(Failure(text), HasSubstr("data.csv:30000:"));
  }
}

}  // namespace
}  // namespace graft::test
