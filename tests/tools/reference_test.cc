// The parameter reference.
#include "support/command.h"

namespace graft::test {
namespace {

using Reference = CommandTest;

TEST_F(Reference, GivesEachParametersAliasesValuesAndTakers) {
  EXPECT_THAT(
      Lines(Output("parameters")),
      testing::Contains(testing::MatchesRegex(
          R"(\| `eta` \(or `learning_rate`\) \| a number.*default 0.3 \|.*`grow_quantile_histmaker`.*)")));
}

TEST_F(Reference, InTheDocsIsUpToDate) {
  EXPECT_TRUE(Output("parameters") == ReadFile(GRAFT_PARAMETERS_PAGE))
      << "docs/parameters.md is stale. Regenerate it:\n  " << (installation_ / "bin/graft").string()
      << " parameters > docs/parameters.md";
}

}  // namespace
}  // namespace graft::test
