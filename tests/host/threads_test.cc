// Work that threads share. The preset `tsan` runs these under the thread sanitizer.
#include <thread>

#include "training/drawn_case.h"
#include "training/training.h"

namespace graft::test {
namespace {

using ManyThreads = TrainingTest;
GRAFT_ON_EACH_DEVICE(ManyThreads);

TEST_P(ManyThreads, PredictAndTrainAtOnce) {
  const Table table = Generate(
      {.kinds = {{.count = 6, .missing = 0.1}, {.values = 9, .categorical = true}}, .classes = 3});
  const std::string settings = "objective=multi:softprob";
  const Model model = Train(table, settings, 10);
  const std::vector<float> expected = Predict(model, table);
  const std::vector<float> cells = oracle::Joined(table.features);
  const auto rows = View<const float>::ColumnMajor(cells.data(), table.rows(), 7);
  const Dataset data = ToDataset(table);
  const Scorer scorer(model, On(""), host_);
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      std::vector<float> one(3);
      for (int row = 0; row < 20; ++row) {
        scorer.Predict(DensePage(rows.Rows(row, 1)), {one.data(), 1, 3});
        EXPECT_TRUE(SameBits(one, {&expected[3 * row], &expected[3 * row + 3]}));
        EXPECT_TRUE(SameBits(scorer.Predict(data), expected));
      }
      EXPECT_EQ(scorer.Predict(data.Part({0, 1}), Output::kContributions).size(), 2 * 3 * 8);
      EXPECT_TRUE(SameFile(Train(data, settings, 10), model));
    });
  }
}

TEST_P(ManyThreads, TrainAsOneDoesUnderAnyParameters) {
  const auto expect_same = [&](const Dataset& data, const std::string& settings) {
    EXPECT_TRUE(
        SameFile(Train(data, settings + " nthread=4", 2), Train(data, settings + " nthread=1", 2)))
        << settings;
  };
  for (int seed = 0; seed < CountDraws(15); ++seed) {
    const Case drawn(seed);
    expect_same(ToDataset(drawn.table, drawn.form).Paged(drawn.paging), drawn.settings);
  }
  expect_same(ToDataset(Mixed(100'000)), "");  // so that threads share a node
}

}  // namespace
}  // namespace graft::test
