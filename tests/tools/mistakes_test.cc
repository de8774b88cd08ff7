// Honest mistakes that could pass unseen, and files as editors save them.
#include "support/command.h"

namespace graft::test {
namespace {

using testing::HasSubstr;

class Mistakes : public CommandTest {
 protected:
  void SetUp() override { Write("train.csv", "x,x#2,e,y\n1,5,0,2\n2,6,1,8\n3,5,2,9\n4,6,0,20\n"); }

  const std::string train_ = "train train.csv --model model.json ";
};

TEST_F(Mistakes, AConfigurationMayHaveAByteOrderMarkButNoMarkInsideAValue) {
  Output(train_ + "--label y max_depth=1");
  const std::string expected = Read("model.json");
  Write("a.conf", "\xEF\xBB\xBFlabel = y\r\n# a note\r\nmax_depth = 1  # another\r\n");
  Output(train_ + "--config a.conf");
  EXPECT_EQ(Read("model.json"), expected);
  Write("b.conf", "label = y\nignore = x#2\n");
  ExpectError(train_ + "--config b.conf", {"b.conf", "line 2", "#"});
  Write("c.conf", "early_stop = 3\n");
  ExpectError(train_ + "--config c.conf", {"c.conf", "write early_stop as early-stop"});
}

TEST_F(Mistakes, OptionsThatWouldDoNothingAreRefused) {
  Output(train_ + "--label y --ignore e --ignore e");
  ExpectError(train_ + "--label y --continue ''", {"--continue", "empty"});
  ExpectError(train_ + "--label y --weight ''", {"--weight", "empty"});
  ExpectError(train_ + "--label y n_estimators=5", {"n_estimators", "--rounds"});
  const std::string more = train_ + "--continue model.json ";
  ExpectError(more + "--categorical x", {"--categorical x", "no such", "as numbers"});
  ExpectError(more + "--categorical e", {"--categorical e", "no such", "pass --ignore"});
  for (const std::string use : {"--ignore x", "--weight x"}) {
    ExpectError(more + use, {use, "that column is a feature"});
  }
  Write("rows.svm", "1 0:1\n2 0:2\n");
  Output("train rows.svm --model model.json");
  ExpectError("eval rows.svm --model model.json --label y", {"no names", "--label"});
  ExpectError("predict rows.svm --model model.json --ignore f0", {"no names", "--ignore"});
}

TEST_F(Mistakes, ColumnsThatAModelMayMisreadGetAWarning) {
  Output(train_ + "--label y --ignore e --categorical x");
  EXPECT_THAT(Graft("predict train.csv --model model.json --offset e").err,
              HasSubstr("replaces its starting score"));
  EXPECT_THAT(Graft(train_ + "--continue model.json --early-stop 2").err,
              HasSubstr("held-out score is too good"));
  Output("export model.json --plain --output plain.json");
  EXPECT_THAT(Graft("eval train.csv --model plain.json").err, HasSubstr("takes codes"));
  Output(train_ + "--label y --offset e");
  EXPECT_EQ(Graft("predict train.csv --model model.json --offset e").err, "");
}

TEST_F(Mistakes, LaterRoundsKeepTheInterceptOfAnOffset) {
  Output(train_ + "--label y --offset e --rounds 3 eta=0 rate_drop=1");
  ExpectPredictions("train.csv --rounds 1:", {9, 10, 11, 9});
}

TEST_F(Mistakes, GoingOnNeverEndsWithAWorseModelThanItBegan) {
  Output(train_ + "--label y --rounds 2");
  const std::string before = Output("predict train.csv --model model.json");
  Output(train_ + "--continue model.json --valid train.csv --early-stop 2 eta=9");
  EXPECT_EQ(Output("predict train.csv --model model.json"), before);
}

TEST_F(Mistakes, NoNameStandsTwiceInAHeader) {
  Fit("bias,y\n1,2\n2,8\n");
  Write("test.csv", "bias\n1\n");
  EXPECT_EQ(Lines(Output("predict test.csv --model model.json --contribs --keep bias"))[0],
            "bias,bias_,bias__");
}

}  // namespace
}  // namespace graft::test
