// The page that `graft report` writes.
#include <functional>

#include "support/command.h"

namespace graft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Report : public CommandTest {
 protected:
  // `x` is sometimes missing, and `wood` is categorical. `targets` gives the rest of row i.
  void WriteRows(const std::string& header, const std::function<std::string(int)>& targets,
                 int rows = 120) const {
    std::string csv = "x,wood," + header + "\n";
    for (int i = 0; i < rows; ++i) {
      csv += (i % 10 == 9 ? "" : std::to_string(i % 10)) + (i % 3 == 0 ? ",ash," : ",elm,") +
             targets(i) + "\n";
    }
    Write("train.csv", csv);
  }

  static int Level(int i) { return i % 10 + (i % 3 == 0 ? 5 : 0); }
  static std::string LevelText(int i) { return std::to_string(Level(i)); }

  std::string Page(const std::string& training, const std::string& words = "train.csv") const {
    Output("train train.csv --model model.json --rounds 5 " + training);
    std::string page = Output("report model.json " + words);
    for (const char* broken : {"nan", "inf"}) {
      for (const char* before : {"M", "L", " ", "\"", ">", "-", ":"}) {
        EXPECT_THAT(page, Not(HasSubstr(std::string(before) + broken)));
      }
    }
    return page;
  }
};

TEST_F(Report, HasEverySectionAndLoadsNothing) {
  WriteRows("y", LevelText);
  Write("other.csv", "x,wood,y\n1,elm,1\n");
  const std::string page = Page("--label y", "train.csv --valid other.csv");
  ExpectHolds(page, {"<h2>Learning curves", "other.csv: ", "<h2>Residuals", "<h2>Importance",
                     "<h2>SHAP summary", "<h2>Dependence", "<figcaption>x<", ">missing</text>",
                     "<figcaption>wood<", "<title>ash</title>", "</html>"});
  for (const char* reference : {"<script", "src=", "href=", "url(", "@import", "http:", "https:"}) {
    EXPECT_THAT(page, Not(HasSubstr(reference)));
  }
  Output("report model.json train.csv --valid other.csv --threads 3 --output page.html");
  EXPECT_EQ(Read("page.html"), page);
  ExpectError("report model.json train.csv --valid other.csv --output other.csv",
              {"would replace"});
}

TEST_F(Report, KeepsNamesAsText) {
  Write("train.csv",
        "<b>x&amp;,\"\"\"><b>\",y\n1,<b>1,<b>no\n2,<b>1,<b>yes\n1,'<b>2,<b>yes\n2,'<b>2,<b>so\n");
  Write("<b>.csv", Read("train.csv"));
  const std::string page = Page("--label y min_child_weight=0", "'<b>.csv'");
  EXPECT_THAT(page, Not(HasSubstr("<b>")));
  ExpectHolds(page, {"<th>&#60;b&#62;x&#38;amp;</th>", "<figcaption>&#34;&#62;&#60;b&#62;<",
                     "&#39;&#60;b&#62;2", "Class &#60;b&#62;no", "&#60;b&#62;.csv"});
}

// The file lacks ash, so its own numbers for the classes are not the model's.
TEST_F(Report, CountsDecisionsByTheModelsClasses) {
  Fit("x,y\n1,ash\n2,elm\n3,oak\n");
  Write("test.csv", "x,y\n1,oak\n3,oak\n3,oak\n2,elm\n");
  EXPECT_THAT(Output("report model.json test.csv"),
              testing::ContainsRegex("<th>oak</th><td[^>]*>1</td><td[^>]*>0</td><td[^>]*>2</td>"));
}

TEST_F(Report, SuitsTheObjective) {
  WriteRows("y", [](int i) { return Level(i) > 6 ? "yes" : "no"; });
  ExpectHolds(Page("--label y"), {"<h2>Calibration", "probability of yes", "Confusion"});
  ExpectHolds(Page("--label y objective=binary:hinge"), {"<h2>Decisions"});
  WriteRows("y", LevelText);
  ExpectHolds(Page("--label y objective=multi:softmax"),
              {"likeliest class", "Class 7", "The first 8 outputs", "(8 others)"});
  ExpectHolds(Page("--label y objective=reg:quantileerror quantile_alpha=0.1,0.5,0.9"),
              {"Coverage", "Output q0.9"});
  WriteRows("y,z", [](int i) { return LevelText(i) + "," + std::to_string(i % 7); });
  ExpectHolds(Page("--label y --label z"), {"<h2>Residuals", "Output y", "Output z"});
  ExpectHolds(Page("--label y --qid z"), {"<h2>Ranking", "over 7 queries"});
  ExpectHolds(Output("report model.json train.csv --sample 5"), {"<h2>Ranking", "SHAP"});
  WriteRows("a,b", [](int i) { return std::to_string(1 + Level(i)) + (i % 4 == 0 ? "," : ",20"); });
  ExpectHolds(Page("--label-lower a --label-upper b"), {"<h2>Survival", "highest risk"});
  WriteRows("y", [](int i) { return (i % 4 == 0 ? "-" : "") + std::to_string(1 + Level(i)); });
  ExpectHolds(Page("--label y objective=survival:cox"), {"<h2>Survival", "highest risk"});
}

// A point's title is its two values.
TEST_F(Report, PlotsWhatTheRowsShow) {
  Fit("x,y\n1,2\n2,8\n");
  Write("test.csv", "x,y,w\n1,1,3\n1,5,1\n1,6,4\n2,9,1\n");
  ExpectHolds(Output("report model.json test.csv --weight w"),
              {"<title>2, 4</title>", "<title>8, 9</title>"});

  // With no step, the quantiles stay at the training labels'.
  Fit("x,y\n1,0\n1,0\n1,10\n1,10\n",
      "objective=reg:quantileerror quantile_alpha=0.1,0.9 max_delta_step=1e-30");
  Write("test.csv", "x,y\n1,-1\n1,5\n1,5\n1,11\n");
  ExpectHolds(Output("report model.json test.csv"),
              {"<title>0.1, 0.25</title>", "<title>0.9, 0.75</title>"});

  Write("train.csv", "x,y,q\n1,0,a\n2,1,a\n3,2,a\n");
  Output("train train.csv --label y --qid q --model model.json min_child_weight=0");
  Write("test.csv", "x,y,q\n1,4,a\n3,1,a\n2,0,b\n3,2,b\n");
  ExpectHolds(Output("report model.json test.csv"),
              {"<title>1, 1.5</title>", "<title>2, 2</title>", "<title>1, 3</title>"});
}

// Where x is 2, two rows are censored early, so the event at 15 is one of three at risk.
TEST_F(Report, GivesEachThirdByRiskItsMedianTime) {
  std::string csv = "x,y,low,high\n";
  for (const char* row : {"1,1,1,1", "1,2,2,2", "1,3,3,3", "1,4,4,4", "1,5,5,5", "2,-10,10,",
                          "2,-11,11,", "2,15,15,15", "2,16,16,16", "2,17,17,17", "3,90,90,90",
                          "3,-91,91,", "3,-92,92,", "3,-93,93,", "3,-94,94,"}) {
    csv += std::string(row) + "\n";
  }
  Write("train.csv", csv);
  for (const std::string columns : {"--label y --ignore low --ignore high objective=survival:cox",
                                    "--label-lower low --label-upper high --ignore y"}) {
    ExpectHolds(Page(columns + " min_child_weight=0"),
                {"highest risk: 5 rows, median time 3", "middle risk: 5 rows, median time 16",
                 "lowest risk: 5 rows, median time not reached"});
  }
}

TEST_F(Report, SamplesALargeFileAndSaysSo) {
  WriteRows("y", LevelText, 60'000);
  ExpectHolds(Page("--label y", "train.csv --sample 300"),
              {"60000 rows, of which 50000 are scored", "each of 300 rows"});
}

TEST_F(Report, CopesWithOneRowWithNoSplitsAndWithSparseData) {
  Write("train.csv", "x,y\n1,2\n");
  ExpectHolds(Page("--label y"), {"No tree splits"});
  Write("train.svm", "2 0:1\n8 0:2 3:1\n5 3:2\n");
  Write("narrow.svm", "2 0:1\n");
  Output("train train.svm --model model.json" + kFit);
  ExpectHolds(Output("report model.json narrow.svm"), {"<figcaption>f0<"});
}

}  // namespace
}  // namespace graft::test
