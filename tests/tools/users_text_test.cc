// Names and cells stay text, wherever the command writes them.
#include "support/command.h"

namespace graft::test {
namespace {

using UsersText = CommandTest;

TEST_F(UsersText, ThatASpreadsheetWouldRunIsMarkedUnlessAskedForVerbatim) {
  Write("data.csv", "id,=x,y\n@SUM(A1),1,-2+3\n-1.5,2,+\n\"a;=1\",3,+\n\" =1\",4,+\n");
  Output("train data.csv --label y --ignore id --model m.json" + kFit);
  const std::string predict = "predict data.csv --model m.json --keep id --classes";
  EXPECT_EQ(Output(predict), "id,class\n'@SUM(A1),'-2+3\n-1.5,+\n\"a;=1\",+\n' =1,+\n");
  EXPECT_THAT(Output(predict + " --verbatim"), testing::StartsWith("id,class\n@SUM(A1),-2+3\n"));
  EXPECT_THAT(Output("predict data.csv --model m.json --contribs"),
              testing::StartsWith("'=x,bias\n"));
  EXPECT_THAT(Output("inspect m.json --importance"), testing::HasSubstr("\n'=x,"));
}

TEST_F(UsersText, IsNoNumberJustBecauseItParsesAsOne) {
  Fit("x,y\n1,2\n");
  Write("ids.csv", "id,x\n-nan(A1),1\n+-1,1\n+.5e3,1\n");
  EXPECT_EQ(Output("predict ids.csv --model model.json --keep id"),
            "id,prediction\n'-nan(A1),2\n'+-1,2\n+.5e3,2\n");
}

TEST_F(UsersText, GivesTheTerminalNoOrders) {
  Fit("\"a\x1b[2J\nb\",y\n1,2\n3,4\n");
  EXPECT_THAT(Output("inspect model.json"), testing::HasSubstr(R"("a\x1b[2J\nb")"));
}

}  // namespace
}  // namespace graft::test
