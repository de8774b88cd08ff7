// Each seeded draw gives the plain trainer's model, or where that lacks a feature, the CPU's.
#include <cmath>

#include "graft/binned.h"
#include "training/drawn_case.h"
#include "training/training.h"

namespace graft::test {
namespace {

using AnyParameters = TrainingTest;
GRAFT_ON_EACH_DEVICE(AnyParameters);

TEST_P(AnyParameters, GiveTheSameBytesAndCarryTheSavedModelsMargins) {
  constexpr int64_t kRounds = 3;
  const int draws = CountDraws(60);
  int grew = 0;
  for (int seed = 0; seed < draws; ++seed) {
    const Case drawn(seed);
    SCOPED_TRACE(testing::Message() << "draw " << seed << ":" << drawn.settings);
    host_.threads = 1;
    const Model expected = drawn.dropout
                               ? Train(drawn.table, drawn.settings + " device=cpu", kRounds)
                               : AsModel(oracle::Train(drawn.table, Parse(drawn.settings), kRounds),
                                         drawn.table, drawn.settings);
    grew += expected.trees.back().nodes() >= 5 ? 1 : 0;

    host_.threads = 3;
    Dataset data = ToDataset(drawn.table, drawn.form).Paged(drawn.paging);
    if (drawn.binned) data = Binned(data, On(drawn.settings), host_);
    Booster booster(data, On(drawn.settings), host_);
    Model model = booster.Train({.rounds = kRounds});
    if (!drawn.dropout) model.objective_state.clear();  // The plain trainer keeps none.
    ASSERT_TRUE(SameFile(model, expected));

    const std::vector<float> carried = booster.Margins();
    std::vector<float> served = Predict(ModelFromJson(ToJson(model)), drawn.table, Output::kMargin);
    for (size_t cell = 0; cell < served.size() && !drawn.table.weights.empty(); ++cell) {
      if (drawn.table.weights[cell / model.outputs()] == 0) served[cell] = NAN;
    }
    ASSERT_TRUE(SameBits(carried, served));
  }
  EXPECT_GT(grew, draws * 3 / 4);
}

}  // namespace
}  // namespace graft::test
