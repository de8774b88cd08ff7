// Datasets that keep their bins and no raw values.
#include <algorithm>
#include <memory>

#include "graft/arrays.h"
#include "graft/binned.h"
#include "graft/page_view.h"
#include "support/errors.h"
#include "training/training.h"

namespace graft::test {
namespace {

class BinnedData : public TrainingTest {
 protected:
  Dataset Bin(const Table& table, const std::string& settings = "", Form form = {}) const {
    return Binned(ToDataset(table, form), On(settings), host_);
  }

  std::vector<double> History(const Dataset& training, const Dataset& validation,
                              const std::string& settings) const {
    std::vector<double> history;
    Booster booster(training, On(settings), host_);
    booster.AddValidation("test", validation);
    booster.Train({.rounds = 4, .on_round = [&](int64_t, std::span<const Score> scores) {
                     history.push_back(scores.back().value);
                   }});
    return history;
  }
};
GRAFT_ON_EACH_DEVICE(BinnedData);

TEST_P(BinnedData, LetsGoOfItsSourceAndTrainsToTheSameModel) {
  const Table table = Generate({.kinds = {{.count = 5}, {.missing = 0.3}}, .weighted = true});
  std::optional<Dataset> raw = ToDataset(table, {.pages = 4});
  const std::weak_ptr<DMatrix> source = raw->matrix();
  const Dataset binned = Binned(*raw, On("max_bin=40"), host_);
  raw.reset();
  EXPECT_TRUE(source.expired());
  EXPECT_TRUE(SameFile(Train(binned, "max_bin=40", 3), Train(table, "max_bin=40", 3)));
}

TEST_P(BinnedData, TakesNoCutsFromRowsOfWeightZero) {
  Table table = Mixed();
  table.weights.assign(table.rows(), 1);
  for (int64_t row = 0; row < table.rows(); row += 3) {
    table.weights[row] = 0;
    table.features[0][row] += 100;
  }
  EXPECT_TRUE(
      SameFile(Train(Bin(table, "max_bin=16"), "max_bin=16", 3), Train(table, "max_bin=16", 3)));
}

TEST_P(BinnedData, IsPredictedAsTheRawDataByTheModelThatItTrained) {
  const Table table = Mixed();
  for (const Layout layout : {Layout::kRowMajor, Layout::kCsrWithoutMissing}) {
    const Dataset binned = Bin(table, "", {layout});
    const Model model = Train(binned, "", 3);
    EXPECT_TRUE(SameBits(Scorer(model, On(""), host_).Predict(binned), Predict(model, table)));
  }
}

TEST_P(BinnedData, GoesOnFromItsOwnModelAsTheRawDataWould) {
  const Table table = Mixed();
  const Dataset binned = Bin(table);
  EXPECT_TRUE(SameFile(Booster(binned, On(""), Train(binned, "", 2), host_).Train({.rounds = 4}),
                       Train(table, "", 4)));
}

TEST_P(BinnedData, GivesItsCutsToAValidationSetWhichThenScoresAsTheRawData) {
  const Table training = Mixed(3000);
  Table validation = Mixed(1100);
  for (float& value : validation.features[0]) value = value * 1.7F + 0.01F;
  validation.features[0][5] = kMissing;
  for (const auto& [settings, layout] : {std::pair("max_bin=20", Layout::kRowMajor),
                                         std::pair("max_bin=256", Layout::kCsrWithoutMissing),
                                         std::pair("absent=zero", Layout::kCsrWithoutZeros),
                                         std::pair("tree_method=approx", Layout::kRowMajor)}) {
    SCOPED_TRACE(settings);
    const Dataset binned = Bin(training, settings, {layout});
    const Dataset raw = ToDataset(validation, {layout, 2});
    const std::vector<double> expected = History(binned, raw, settings);
    EXPECT_EQ(History(binned, BinnedLike(raw, binned), settings), expected);
    EXPECT_EQ(History(binned, BinnedLike(raw.Paged({.page_bytes = 4000}), binned), settings),
              expected);
    if (std::string_view(settings) == "max_bin=20") {
      EXPECT_NE(History(binned, Binned(raw, On(settings), host_), settings), expected);
    }
  }
}

TEST_P(BinnedData, RefusesToTrainWithOtherBins) {
  const Dataset binned = Bin(Grid(), "max_bin=16");
  EXPECT_THAT([&] { Train(binned, ""); }, FailsWith("max_bin=16", "max_bin=256", "bin it again"));
  EXPECT_THAT([&] { Train(binned, "max_bin=16 absent=zero"); }, FailsWith("absent=zero"));
  EXPECT_THAT([&] { Train(binned, "max_bin=16 tree_method=approx"); }, FailsWith("bin it again"));
}

TEST_P(BinnedData, KeepsItsBinsUnderOtherLabels) {
  Table table = Grid();
  const Dataset binned = Bin(table, "max_bin=8");
  std::ranges::reverse(table.targets[0]);
  const Dataset other = With(binned, {{"label", Array::Of(table.targets[0].data(), table.rows())}});
  EXPECT_TRUE(SameFile(Train(other, "max_bin=8", 3), Train(table, "max_bin=8", 3)));
  EXPECT_THAT([&] { Train(other, ""); }, FailsWith("max_bin=8", "bin it again"));
  const Dataset raw = ToDataset(table);
  EXPECT_EQ(History(other, BinnedLike(raw, other), "max_bin=8"), History(other, raw, "max_bin=8"));
}

TEST_P(BinnedData, MadeOnTheCpuTrainsOnAnyDevice) {
  const Table table = Mixed();
  EXPECT_TRUE(SameFile(Train(Binned(ToDataset(table)), "", 3), Train(table, "", 3)));
}

TEST(BinnedDataOnTheCpu, NamesWhatItCannotDo) {
  const Dataset raw = ToDataset(Grid());
  const Parameters exact = Parse("tree_method=exact");
  EXPECT_THAT([&] { Binned(raw, exact); }, FailsWith("raw values", "tree_method=hist"));
  EXPECT_THAT([&] { Booster(Binned(raw), exact).Train({.rounds = 1}); }, FailsWith("hist"));
  EXPECT_THAT([&] { Binned(raw, Parse("max_bins=9")); }, FailsWith("max_bin"));
  EXPECT_THAT([&] { BinnedLike(raw, raw); }, FailsWith("no cuts", "Binned"));
}

}  // namespace
}  // namespace graft::test
