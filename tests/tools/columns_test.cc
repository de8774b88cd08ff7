// How the cells and columns of one file meet a model that was trained on another.
#include "graft/model.h"
#include "support/command.h"

namespace graft::test {
namespace {

using Columns = CommandTest;

TEST_F(Columns, ClassesThatLookLikeNumbersKeepTheirNamesWhenToldTo) {
  const std::string train = "train train.csv --label y --model model.json objective=multi:softprob";
  Write("train.csv", "x,y\n1,20240101\n2,20240103\n3,20240105\n");
  ExpectError(train, {"train.csv", "merged", "--categorical"});
  Output(train + " --categorical y --valid train.csv");
  EXPECT_EQ(Lines(Output("predict train.csv --model model.json"))[0], "20240101,20240103,20240105");
  Write("test.csv", "x,y\n1,20240104\n");
  ExpectError("eval test.csv --model model.json", {"\"20240104\"", "never saw"});

  Write("train.csv", "x,y\n1,01\n2,1\n3,2\n4,3+\n");
  ExpectError(train, {"\"3+\"", "--categorical y"});
  Output(train + " --categorical y" + kFit);
  EXPECT_EQ(Lines(Output("predict train.csv --model model.json"))[0], "01,1,2,3+");
  Write("test.csv", "x,y\n1,01\n2,1\n3,2.0\n4,3+\n");
  EXPECT_EQ(Output("eval test.csv --model model.json eval_metric=merror"), "merror 0\n");
}

TEST_F(Columns, OfASparseFileBeyondTheModelsAreIgnoredWithAWarning) {
  Fit("x,y\n1,2\n2,8\n");
  Write("test.svm", "0 0:2 5:1\n");
  ExpectPredictions("test.svm", {8});
  ExpectHolds(Graft("predict test.svm --model model.json").err, {"warning", "6 columns", "has 1"});
  ExpectError("train test.svm --label y --model other.json", {"no names", "--label"});
}

TEST_F(Columns, ABadLabelIsReportedWithItsFileAndRow) {
  Write("train.csv", "x,y,w\n1,0,0\n2,0,1\n3,1,1\n4,5,1\n");
  const std::string train = "train train.csv --label y --model m.json objective=binary:logistic";
  ExpectError(train, {"train.csv: the label of row 4 is 5", "rows count from 1"});
  ExpectError(train + " --weight w", {"train.csv", "row 4 is 5"});
}

TEST_F(Columns, AStoredZeroIsAValueAndAnAbsentOrEmptyCellIsMissing) {
  Fit("x,y\n-3,1\n0,2\n3,3\n,9\n");
  Write("test.svm", "0 0:0\n0\n");
  Write("test.csv", "x,y\n0,0\n,0\n");
  ExpectPredictions("test.svm", {2, 9});
  ExpectPredictions("test.csv", {2, 9});
  ExpectPredictions("test.svm absent=zero", {2, 2});
}

TEST_F(Columns, AdjacentFloatsAreToldApart) {
  Fit("x,y\n0.7,0\n0.70000005,1\n");
  ExpectPredictions("train.csv", {0, 1});
}

TEST_F(Columns, ASparseFileMayBeNarrowButADenseOneMustFit) {
  Write("train.svm", "2 0:1 2:5\n8 0:2 2:5\n");
  Output("train train.svm --model model.json" + kFit);
  Write("narrow.svm", "0 0:2\n0 0:1\n");
  ExpectPredictions("narrow.svm", {8, 2});

  Write("narrow.csv", "a,b\n1,2\n");
  Write("wide.csv", "a,b,c,d\n1,2,3,4\n");
  ExpectError("predict narrow.csv --model model.json", {"narrow.csv", "2 columns", "has 3"});
  ExpectError("predict wide.csv --model model.json", {"wide.csv", "4 columns", "has 3"});
}

TEST_F(Columns, AreMatchedByName) {
  Fit("p,q,y\n0,0,0\n0,1,1\n1,0,10\n1,1,11\n");
  Write("test.csv", "q,p\n0,0\n1,0\n0,1\n1,1\n");
  ExpectPredictions("test.csv", {0, 1, 10, 11});
  Write("lacking.csv", "p,r\n0,0\n");
  ExpectError("predict lacking.csv --model model.json", {"lacking.csv", "\"q\""});
}

TEST_F(Columns, CategoriesAreMatchedByNameAndAnUnseenOneIsMissing) {
  Fit("tree,y\nash,1\nelm,5\noak,9\n,20\n");
  Write("oak.csv", "tree\noak\n");
  Write("yew.csv", "tree\nyew\n");
  ExpectPredictions("oak.csv", {9});
  ExpectPredictions("yew.csv", {20});
  ExpectHolds(Graft("predict yew.csv --model model.json").err, {"warning: ", "yew"});
  ExpectError("predict yew.csv --model model.json unseen_category=error", {"yew", "tree"});
}

TEST_F(Columns, CategoriesThatLookLikeNumbersInOneFileStayCategories) {
  Fit("doors,y\n2,1\n4,5\nfive,7\nsix,8\nmore,9\n");
  Write("test.csv", "doors\n4\n2\n");
  ExpectPredictions("test.csv", {5, 1});
}

TEST_F(Columns, AwkwardNamesCategoriesAndPathsSurvive) {
  Write("données d=1.csv", "\"a \"\"b\"\" \\\tc<[0]\",größe\n東京,1\nZürich,5\n");
  Output("train 'données d=1.csv' --label größe --model 'mon modèle.json'" + kFit);
  const Model model = LoadModel(folder() / "mon modèle.json");
  EXPECT_EQ(model.columns, (std::vector<Column>{{"a \"b\" \\\tc<[0]", true, {"Zürich", "東京"}}}));
  EXPECT_EQ(Output("predict 'données d=1.csv' --model 'mon modèle.json'"), "prediction\n1\n5\n");
  EXPECT_EQ(Output("eval 'données d=1.csv' --model 'mon modèle.json'"), "rmse 0\n");
}

}  // namespace
}  // namespace graft::test
