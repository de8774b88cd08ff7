#include "support/command.h"

namespace graft::test {
namespace {

using testing::ElementsAre;

class Completion : public CommandTest {
 protected:
  // What bash offers for the last of these words.
  std::vector<std::string> After(const std::string& words) const {
    Write("try.sh", "source " + ForShell(SourceDirectory() / "packaging" / "completion.sh") +
                        "\nCOMP_WORDS=(graft " + words +
                        ") COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n_graft " +
                        ForShell(installation_ / "bin" / "graft") +
                        "\nfor word in \"${COMPREPLY[@]}\"; do echo \"$word\"; done\n");
    return Lines(Shell("bash try.sh").out);
  }
};

TEST_F(Completion, OffersCommandsOptionsAndParametersAndLeavesFilesToTheShell) {
  EXPECT_THAT(After("check-"), ElementsAre("check-device", "check-plugin"));
  EXPECT_THAT(After("train data.csv --r"), ElementsAre("--resume", "--rounds"));
  EXPECT_THAT(After("train data.csv et"), ElementsAre("eta="));
  EXPECT_THAT(After("train data.csv learning_r"), ElementsAre("learning_rate="));
  EXPECT_THAT(After("train --label y tr"), ElementsAre("tree_method=", "try.sh"));
  EXPECT_THAT(After("train data.csv --model et"), ElementsAre());
}

}  // namespace
}  // namespace graft::test
