#include <limits>
#include <string>

#include "reader_test.h"

namespace graft::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using CsvRoles = ReaderTest;

TEST_F(CsvRoles, NumbersCategoriesInTheOrderOfTheirBytes) {
  const auto matrix = Read("wood\noak\né\nash\nYew\noak\n");
  EXPECT_EQ(matrix->Info().columns[0], (Column{"wood", true, {"Yew", "ash", "oak", "é"}}));
  EXPECT_EQ(Cells(matrix), (Table{{2}, {3}, {1}, {0}, {2}}));
}

TEST_F(CsvRoles, TakesTheUsualSpellingsAsMissingAmongNumbers) {
  for (const std::string spelling : {"NA", "n/a", "NaN", "NULL", "?", "None", "#N/A"}) {
    const auto matrix = Read("x\n" + spelling + "\n1\n" + spelling);
    EXPECT_FALSE(matrix->Info().columns[0].categorical);
    EXPECT_EQ(Cells(matrix), (Table{{kMissing}, {1}, {kMissing}})) << spelling;
  }
}

TEST_F(CsvRoles, TakesFewerSpellingsAsMissingAmongStrings) {
  const std::string text = "x\nNone\nNA\n\"\"\nStone\n?\n";
  const auto matrix = Read(text);
  EXPECT_THAT(matrix->Info().columns[0].categories, ElementsAre("None", "Stone"));
  EXPECT_EQ(Cells(matrix), (Table{{0}, {kMissing}, {kMissing}, {1}, {kMissing}}));
  parameters = {{"missing", "none"}};
  EXPECT_EQ(Cells(Read(text)), (Table{{2}, {1}, {kMissing}, {3}, {0}}));
}

TEST_F(CsvRoles, TakesAnyWordOrNumberAsMissingWhenToldTo) {
  const std::string text = "x\n1\nunknown\n-1.0\nNA\n2\n";
  EXPECT_THAT(Failure(text), HasSubstr("pass missing=usual,unknown"));
  parameters = {{"missing", "usual,unknown,-1"}};
  EXPECT_EQ(Cells(Read(text)), (Table{{1}, {kMissing}, {kMissing}, {kMissing}, {2}}));
}

TEST_F(CsvRoles, FindsAStrayWordWhereverItLies) {
  for (const int stray : {2, 900, 70'000}) {
    std::string text = "n,x\n";
    for (int line = 2; line <= 70'000; ++line) text += line == stray ? "1,oops\n" : "1,2.5\n";
    EXPECT_THAT(Failure(text), HasSubstr("data.csv:" + std::to_string(stray) + ": column \"x\""));
  }
}

TEST_F(CsvRoles, RefusesAStrayWordAmongNumbers) {
  EXPECT_THAT(Failure("age\n39\nNA\n4o\n50\n"),
              HasSubstr("data.csv:4: column \"age\": \"4o\" is not a number (fix the cell, or pass "
                        "--categorical age)"));
  EXPECT_THAT(Failure("fee\n0\n-\n-\n-\n0\n"), HasSubstr("data.csv:3: column \"fee\": \"-\""));
  EXPECT_THAT(Failure("my age\nzero\n1\n2\n3\nfour\n"),
              AllOf(HasSubstr("data.csv:2:"), HasSubstr("--categorical 'my age'")));
}

TEST_F(CsvRoles, RefusesFormattedNumbers) {
  for (const std::string cell : {"\"1,234\"", "\"1,234.50\"", "$12", "12 %", "(40)", "−3"}) {
    EXPECT_THAT(Failure("x\n" + cell + "\n" + cell + "\n7\n"), HasSubstr("write numbers plainly"))
        << cell;
  }
}

TEST_F(CsvRoles, KeepsAFewNumbersAmongWordsAsCategoriesWithAWarning) {
  const auto matrix = Read("size\n2\nlarge\nsmall\n");
  EXPECT_THAT(matrix->Info().columns[0].categories, ElementsAre("2", "large", "small"));
  EXPECT_EQ(Cells(matrix), (Table{{0}, {1}, {2}}));
  EXPECT_THAT(log, HasSubstr("mix words with numbers, such as \"2\""));
}

TEST_F(CsvRoles, WarnsOfANewCategoryInNearlyEveryRow) {
  std::string text = "id\n";
  for (int row = 0; row < 100; ++row) text += "user" + std::to_string(row) + "\n";
  Read(text, {{"id", Role::kCategory}});
  EXPECT_THAT(log, IsEmpty());
  Read(text);
  EXPECT_THAT(log, AllOf(HasSubstr("column \"id\" is read as 100 categories in only 100 rows"),
                         HasSubstr("--ignore id")));

  for (int row = 100; row < 70'000; ++row) text += "user" + std::to_string(row) + "\n";
  EXPECT_THAT(Failure(text), AllOf(HasSubstr("over 65535 different"), HasSubstr("--ignore id")));
}

TEST_F(CsvRoles, WarnsOfDatesHoweverFewTheyAre) {
  for (const char* date :
       {"2024-01-31", "31/01/2024", "31.01.2024", "31 Jan 2024", "09:30", "\"Jan 31, 2024\"",
        "2024-01-31T09:30:00Z", "2024-01", "Jan-24", "1/2024"}) {
    log.clear();
    Read(std::string("day,x\n") + date + ",1\n");
    EXPECT_THAT(log, HasSubstr("\"day\" is read as 1 categories that look like dates")) << date;
  }
}

TEST_F(CsvRoles, TakesRangesAndCodesForCategoriesWithNoWarning) {
  Read("age,lane\n10-19,A-1\n20-29,B-12\n");
  EXPECT_EQ(log, "");
}

TEST_F(CsvRoles, WarnsOfLabelsThatAreUnlikelyClasses) {
  Read("x,y\n1,12 kg\n2,15 kg\n", {{"y", Role::kLabel}});
  EXPECT_THAT(log, AllOf(HasSubstr("2 classes that look like numbers with a unit"),
                         HasSubstr("--categorical y")));
}

TEST_F(CsvRoles, SuggestsAddingToTheSpellingsOfMissingThatWereGiven) {
  parameters = {{"missing", "usual,-999"}};
  EXPECT_THAT(Failure("x\n1\n2\nunknown\n"), HasSubstr("missing=usual,-999,unknown"));
}

TEST_F(CsvRoles, FollowsTheRolesThatItIsGiven) {
  const auto matrix = Read(",zip,junk,n\n0,9,\xF6,NA\n1,10,2,5\n",
                           {{"n", Role::kNumber}, {"zip", Role::kCategory}}, Role::kIgnored);
  EXPECT_THAT(matrix->Info().columns, ElementsAre(Column{"zip", true, {"10", "9"}}, Column{"n"}));
  EXPECT_EQ(Cells(matrix), (Table{{1, kMissing}, {0, 5}}));
  EXPECT_THAT(Failure("n\nash\nelm\n", {{"n", Role::kNumber}}),
              HasSubstr("data.csv:2: column \"n\": \"ash\" is not a number (fix the cell, or pass "
                        "missing=usual,ash)"));
}

TEST_F(CsvRoles, GivesLabelsInTheOrderAskedAndWeights) {
  const auto matrix = Read("p,w,x,q\n1,2,3,4\n5,6,7,8\n",
                           {{"q", Role::kLabel}, {"w", Role::kWeight}, {"p", Role::kLabel}});
  EXPECT_EQ(Cells(matrix), (Table{{3}, {7}}));
  EXPECT_EQ(Cells(matrix->Info().labels), (Table{{4, 1}, {8, 5}}));
  EXPECT_EQ(Cells(matrix->Info().weights), (Table{{2}, {6}}));
  EXPECT_THAT(matrix->Info().classes, IsEmpty());
}

TEST_F(CsvRoles, SortsStringLabelsIntoClasses) {
  const auto matrix = Read("x,y\n1,None\n2,Severe\n3,Mild\n", {{"y", Role::kLabel}});
  EXPECT_THAT(matrix->Info().classes, ElementsAre("Mild", "None", "Severe"));
  EXPECT_EQ(Cells(matrix->Info().labels), (Table{{1}, {2}, {0}}));
}

TEST_F(CsvRoles, RefusesALabelOrWeightThatIsMissingOrMistyped) {
  const ColumnUse label{"y", Role::kLabel};
  const ColumnUse weight{"y", Role::kWeight};
  EXPECT_THAT(Failure("x,y\n1,a\n2,\n", {label}),
              HasSubstr(":3: column \"y\": the label is empty"));
  EXPECT_THAT(Failure("x,y\n1,\n", {weight}), HasSubstr(":2: column \"y\": the weight is empty"));
  EXPECT_THAT(Failure("x,y\n1,1\n2,NA\n3,NA\n", {label}),
              HasSubstr(":3: column \"y\": the label is missing"));
  EXPECT_THAT(Failure("x,y\n1,nan\n", {weight}), HasSubstr("the weight is missing"));
  EXPECT_THAT(Failure("x,y\n1,1\n2,2\n3,3x\n", {label}), HasSubstr("\"3x\" is not a number"));
  EXPECT_THAT(Failure("x,y\n1,a\n", {label, {"x", Role::kLabel}}), HasSubstr("must be numbers"));
}

TEST_F(CsvRoles, NumbersQueriesByTheirFirstRowsWhateverTheIdsLookLike) {
  const ColumnUse query{"q", Role::kQuery};
  const auto words = Read("q,x\nshoes,1\nhats,2\nshoes,3\nNA,4\n", {query});
  EXPECT_THAT(Items(words->Info().queries), ElementsAre(0, 1, 0, 2));
  EXPECT_EQ(Cells(words), (Table{{1}, {2}, {3}, {4}}));
  EXPECT_THAT(words->Info().classes, IsEmpty());
  // A float32 would merge these.
  const auto numbers = Read("q,x\n123456790,1\n123456789,2\n", {query});
  EXPECT_THAT(Items(numbers->Info().queries), ElementsAre(0, 1));
  EXPECT_THAT(Failure("q,x\na,1\n,2\n", {query}),
              HasSubstr(":3: column \"q\": the query id is empty"));
}

TEST_F(CsvRoles, GivesBaseMarginsWhichMustBeFinite) {
  const ColumnUse offset{"o", Role::kBaseMargin};
  EXPECT_EQ(Cells(Read("o,x\n-1.5,1\n2,2\n", {offset})->Info().base_margins), (Table{{-1.5}, {2}}));
  EXPECT_THAT(Failure("o,x\n1,1\n,2\n", {offset}),
              HasSubstr(":3: column \"o\": the offset is empty"));
  EXPECT_THAT(Failure("o,x\n-Inf,1\n", {offset}),
              HasSubstr(":2: column \"o\": the offset \"-Inf\" is not finite"));
}

TEST_F(CsvRoles, TakesAMissingBoundAsCensored) {
  constexpr float kNever = std::numeric_limits<float>::infinity();
  const auto matrix = Read("to,x,from\n3,1,2\n,2,4\ninf,3,5\n6,4,\nNA,5,7\n",
                           {{"to", Role::kUpperBound}, {"from", Role::kLowerBound}});
  EXPECT_EQ(Cells(matrix->Info().label_bounds),
            (Table{{2, 3}, {4, kNever}, {5, kNever}, {0, 6}, {7, kNever}}));
  EXPECT_TRUE(matrix->Info().labels.empty());
}

TEST_F(CsvRoles, NamesTheLineOfBoundsThatMakeNoInterval) {
  const std::vector<ColumnUse> bounds = {{"a", Role::kLowerBound}, {"b", Role::kUpperBound}};
  std::string text = "a,b\n\n";
  for (int row = 0; row < 50'000; ++row) text += "1,2\n";
  EXPECT_THAT(Failure(text + "\n5,4\n", bounds),
              HasSubstr(":50004: columns \"a\" and \"b\": the lower bound 5 is above"));
  EXPECT_THAT(Failure("a,b,x\n1,2,3\n,,4\n", bounds),
              HasSubstr(":3: columns \"a\" and \"b\": both"));
  EXPECT_THAT(Failure("a,b\n1,2+\n", bounds),
              HasSubstr(":2: column \"b\": \"2+\" is not a number"));
  EXPECT_THAT(Failure("a,b\n1,2\n", {bounds[0]}), HasSubstr("give both"));
}

TEST_F(CsvRoles, NamesAColumnThatTheHeaderLacks) {
  EXPECT_THAT(Failure("age,pay\n", {{"income", Role::kLabel}}),
              HasSubstr("no column is named \"income\" (the header has \"age\", \"pay\")"));
  EXPECT_TRUE(Read("age\n1\n", {{"income", Role::kLabel, true}})->Info().labels.empty());
}

TEST_F(CsvRoles, FindsAColumnInAnotherLetterCaseIfOnlyOneFits) {
  EXPECT_EQ(Cells(Read("x,Pay\n1,2\n", {{"PAY", Role::kLabel}})->Info().labels), Table{{2}});
  EXPECT_EQ(Cells(Read("pay,Pay\n1,2\n", {{"Pay", Role::kLabel}})->Info().labels), Table{{2}});
  EXPECT_THAT(Failure("pay,Pay\n1,2\n", {{"PAY", Role::kLabel}}), HasSubstr("spell it exactly"));
  EXPECT_THAT(Names(Read("AGE\n1\n", {{"age", Role::kNumber}}, Role::kIgnored)),
              ElementsAre("age"));
}

TEST_F(CsvRoles, RefusesUsesThatConflict) {
  EXPECT_THAT(Failure("x,y\n", {{"y", Role::kLabel}, {"y", Role::kWeight}}),
              HasSubstr("two different uses"));
  EXPECT_THAT(Failure("x,y\n", {{"x", Role::kWeight}, {"y", Role::kWeight}}),
              HasSubstr("several columns are given as the weights"));
}

}  // namespace
}  // namespace graft::test
