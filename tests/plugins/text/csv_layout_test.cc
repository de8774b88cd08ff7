// Where the table lies in a file, and what happens where that is in doubt.
#include <string>
#include <vector>

#include "reader_test.h"

namespace graft::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using CsvLayout = ReaderTest;

TEST_F(CsvLayout, NamesTheOptionThatSettlesEachDoubt) {
  struct Case {
    const char* text;
    const char* name;
    const char* value;
    Table cells;
  };
  const Case cases[] = {
      {"a;b|c\nx;y|z\n", "separator", "bar", {{0, 0}}},
      {"a;b\n1,234;5\n", "decimal", "comma", {{1.234F, 5}}},
      {"x\n1,5\n2,25\n3\n", "decimal", "comma", {{1.5}, {2.25}, {3}}},
      {"a;b\n1.234;5\n567;6\n", "decimal", "point", {{1.234F, 5}, {567, 6}}},
      {"a,b\nash,2\nTotal (all),2\n", "footer", "yes", {{0, 2}}},
      {"id,2023,2024\n1,2,3\n", "header", "yes", {{1, 2, 3}}},
      {"0,1,2\n7,8,9\n", "header", "no", {{0, 1, 2}, {7, 8, 9}}},
      {"a,b\n1,2\n3,4\nTotal,6\n", "footer", "yes", {{1, 2}, {3, 4}}},
      {"a,b\nash,2\ntotal,6\n", "footer", "no", {{0, 2}, {1, 6}}},
      {"a,b\n1,2\n3,4\n5,6\nFrom the census\n", "footer", "yes", {{1, 2}, {3, 4}, {5, 6}}},
      {"Woods, 2024\na,b,c\nx,y,z\n", "skip_rows", "1", {{0, 0, 0}}},
  };
  for (const auto& [text, name, value, cells] : cases) {
    SCOPED_TRACE(text);
    parameters = {};
    EXPECT_THAT(Failure(text),
                AllOf(HasSubstr("data.csv:"), HasSubstr(name + std::string("=") + value)));
    parameters = {{name, value}};
    EXPECT_EQ(Cells(Read(text)), cells);
  }
}

TEST_F(CsvLayout, TellsDecimalCommasFromSeparatorsWithNoHeader) {
  EXPECT_EQ(Cells(Read("1,5;2,25\n3,5;4,75\n")), (Table{{1.5, 2.25}, {3.5, 4.75}}));
  EXPECT_EQ(Cells(Read("1,5\t2\n3,5\t4\n")), (Table{{1.5, 2}, {3.5, 4}}));
}

TEST_F(CsvLayout, TakesPointsAsDecimalWhereOneCanBeNothingElse) {
  EXPECT_EQ(Cells(Read("a;b\n1.234;5\n567;0.5\n")), (Table{{1.234F, 5}, {567, 0.5}}));
}

TEST_F(CsvLayout, RefusesAHeaderThatComesAgainAmongWords) {
  EXPECT_THAT(Failure("wood,kind\nash,hard\nwood,kind\nfir,soft\n", {{"kind", Role::kLabel}}),
              HasSubstr("data.csv:3: this row repeats the header"));
}

TEST_F(CsvLayout, RefusesAFileWithBothDecimalMarks) {
  EXPECT_THAT(Failure("a;b\n1,5;2,5\n3,5;4.5\n"),
              AllOf(HasSubstr("data.csv:3: column \"b\""), HasSubstr("decimal=point")));
}

TEST_F(CsvLayout, TakesRunsOfSpacesAsSeparatorsBetweenNumbersAlone) {
  EXPECT_EQ(Cells(Read("  1  2.5\n 10 -3 \n")), (Table{{1, 2.5}, {10, -3}}));
  EXPECT_THAT(Names(Read("home town\nNew York\nLos Angeles\n")), ElementsAre("home town"));
}

TEST_F(CsvLayout, TakesAnyOneCharacterAsTheSeparatorWhenToldTo) {
  EXPECT_THAT(Failure("a:b\n1:2\n", {{"b", Role::kLabel}}), HasSubstr("separator="));
  parameters = {{"separator", ":"}};
  EXPECT_EQ(Cells(Read("a:b\n1:2\n")), (Table{{1, 2}}));
  parameters = {{"separator", "::"}};
  EXPECT_THAT(Failure("a::b\n1::2\n"), HasSubstr("one character"));
}

TEST_F(CsvLayout, PassesOverCommentsWhenToldTo) {
  parameters = {{"comment", "#"}};
  EXPECT_EQ(Cells(Read("# \"top\na,b\n1,2\n#3,4\n5,6\n# end")), (Table{{1, 2}, {5, 6}}));
}

TEST_F(CsvLayout, SaysWhatItLeavesOut) {
  Read("Sales\n\n,a,b\n0,1,2\n,,\n1,3,4\n", {{"b", Role::kLabel}});
  EXPECT_THAT(log, AllOf(HasSubstr("data.csv:3: this is the header"),
                         HasSubstr("column 1 has no name"), HasSubstr("1 row(s) of separators")));
}

TEST_F(CsvLayout, KeepsARowOfSeparatorsOnlyWhereItNeedsNoLabel) {
  const std::string text = ",\nx,y\n,\n1,2\n\n\"\",\"\"\n,,,\n3,4\n , \n";
  const Table kept = {
      {kMissing, kMissing}, {1, 2}, {kMissing, kMissing}, {3, 4}, {kMissing, kMissing}};
  EXPECT_EQ(Cells(Read(text)), kept);
  EXPECT_THAT(log, AllOf(HasSubstr("3 row(s) of separators"), HasSubstr("empty_rows=skip")));
  EXPECT_EQ(Cells(Read(text.substr(6))), kept);
  EXPECT_EQ(Cells(Read(text, {{"y", Role::kLabel}})), (Table{{1}, {3}}));
  parameters = {{"empty_rows", "skip"}};
  EXPECT_EQ(Cells(Read(text)), (Table{{1, 2}, {3, 4}}));
}

TEST_F(CsvLayout, FindsAHeaderOfWordsAboveWordsByTheLabel) {
  const auto matrix =
      Read("Trees of the park\nwood,kind\nash,hard\nfir,soft\n", {{"Kind", Role::kLabel}});
  EXPECT_THAT(Names(matrix), ElementsAre("wood"));
  EXPECT_THAT(matrix->Info().classes, ElementsAre("hard", "soft"));
}

TEST_F(CsvLayout, GoesByPositionWithNoHeader) {
  const std::string text = "M, 0.5, ?, 15\nF, 1.5, 2, 7\n";
  for (const char* label : {"4", "-1"}) {
    const auto matrix = Read(text, {{label, Role::kLabel}});
    EXPECT_THAT(Names(matrix), ElementsAre("1", "2", "3"));
    EXPECT_EQ(Cells(matrix), (Table{{1, 0.5, kMissing}, {0, 1.5, 2}}));
    EXPECT_EQ(Cells(matrix->Info().labels), (Table{{15}, {7}}));
  }
  for (const char* label : {"rings", "0", "5", "-5"}) {
    EXPECT_THAT(Failure(text, {{label, Role::kLabel}}), HasSubstr("a position, from 1 to 4"));
  }
  EXPECT_EQ(Cells(Read("1,2,\n3,4,\n", {{"-1", Role::kLabel}})->Info().labels), (Table{{2}, {4}}));
}

TEST_F(CsvLayout, GivesAModelItsColumnsWithOrWithoutTheLabelAmongThem) {
  const std::vector<ColumnUse> model = {{"2", Role::kNumber}, {"3", Role::kNumber}};
  for (const char* text : {"9,5,6\n", "5,6\n"}) {
    const auto matrix = Read(text, model, Role::kIgnored);
    EXPECT_THAT(Names(matrix), ElementsAre("2", "3"));
    EXPECT_EQ(Cells(matrix), (Table{{5, 6}}));
  }
  for (const char* text : {"5\n", "9,5,6,7,8\n"}) {
    EXPECT_THAT(Failure(text, model, Role::kIgnored), HasSubstr("but the model has 2"));
  }
}

TEST_F(CsvLayout, GivesAModelWithNamesAFileWithNoneOnlyIfTheWidthsAgree) {
  const std::vector<ColumnUse> model = {{"a", Role::kNumber}, {"b", Role::kNumber}};
  EXPECT_THAT(Names(Read("5,6\n", model, Role::kIgnored)), ElementsAre("a", "b"));
  EXPECT_THAT(Failure("5,6,7\n", model, Role::kIgnored),
              HasSubstr("has 3 columns and no header, but the model has 2"));
}

}  // namespace
}  // namespace graft::test
