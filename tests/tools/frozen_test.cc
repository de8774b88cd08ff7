// What each release has stored still opens. tests/frozen has a folder for each, never to be edited.
#include "graft/model.h"
#include "support/command.h"

namespace graft::test {
namespace {

class Frozen : public CommandTest, public testing::WithParamInterface<std::string> {
 protected:
  Frozen() { std::filesystem::copy(SourceDirectory() / "tests" / "frozen" / GetParam(), folder()); }
};
INSTANTIATE_TEST_SUITE_P(, Frozen, testing::Values("1.0"));

TEST_P(Frozen, ModelsPredictWhatTheyDidFromTextAndFromTheMatrix) {
  for (const std::string model : {"model.json", "model.ubj"}) {
    EXPECT_EQ(Output("predict data.csv --model " + model), Read("predictions.csv"));
    EXPECT_EQ(Output("predict data.graft --model " + model), Read("predictions.csv"));
  }
  EXPECT_EQ(LoadModel(folder() / "model.json"), LoadModel(folder() / "model.ubj"));
}

// To no more rounds than it has, which a later release may grow otherwise. Early stopping then cuts
// it back to the model.
TEST_P(Frozen, CheckpointResumesOnTextAndOnTheMatrix) {
  const Model checkpoint = LoadModel(folder() / "checkpoint.json");
  for (const std::string data : {"data.csv", "data.graft"}) {
    Output("train " + data +
           " --resume checkpoint.json --early-stop 4 --model resumed.json --rounds " +
           std::to_string(checkpoint.rounds()));
    const Model resumed = LoadModel(folder() / "resumed.json");
    EXPECT_EQ(resumed.trees, LoadModel(folder() / "model.json").trees);
    EXPECT_EQ(resumed.tree_weights, LoadModel(folder() / "model.json").tree_weights);
    EXPECT_EQ(resumed.objective_state, LoadModel(folder() / "model.json").objective_state);
  }
}

}  // namespace
}  // namespace graft::test
