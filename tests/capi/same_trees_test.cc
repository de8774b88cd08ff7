#include <span>

#include "capi/client.h"
#include "graft/model.h"
#include "support/command.h"

namespace graft::test {
namespace {

class CApiAndCommand : public CommandTest, public testing::WithParamInterface<Parameters> {};

TEST_P(CApiAndCommand, GiveTheSameModel) {
  const Table table;
  std::string csv = "a,b,c,y\n";
  for (int64_t row = 0; row < Table::kRows; ++row) {
    csv += fmt::format("{},{}\n", fmt::join(std::span(table.values).subspan(3 * row, 3), ","),
                       table.labels[row]);
  }
  Write("train.csv", csv);
  std::string line = "train train.csv --label y --model model.json --rounds 8";
  for (const auto& [name, value] : GetParam()) line += fmt::format(" {}={}", name, value);
  Output(line);

  const Model theirs = ModelFromJson(Read("model.json"));
  const Model ours = ModelFromJson(ModelOf(Trained(table.Matrix(), GetParam(), 8)));
  EXPECT_GT(ours.trees.back().nodes(), 1);
  EXPECT_EQ(ours.trees, theirs.trees);
  EXPECT_EQ(ours.tree_weights, theirs.tree_weights);
  EXPECT_EQ(ours.base_scores, theirs.base_scores);
  EXPECT_EQ(ours.parameters, theirs.parameters);
}

INSTANTIATE_TEST_SUITE_P(
    , CApiAndCommand,
    testing::Values(Parameters{},
                    Parameters{{"subsample", "0.7"}, {"colsample_bynode", "0.7"}, {"seed", "5"}},
                    Parameters{{"objective", "multi:softprob"},
                               {"num_class", "9"},
                               {"min_child_weight", "0"},
                               {"multi_strategy", "multi_output_tree"}},
                    Parameters{{"objective", "reg:absoluteerror"}, {"tree_method", "approx"}},
                    Parameters{{"objective", "count:poisson"}, {"rate_drop", "0.4"}},
                    Parameters{{"tree_method", "exact"}, {"num_parallel_tree", "2"}}));

}  // namespace
}  // namespace graft::test
