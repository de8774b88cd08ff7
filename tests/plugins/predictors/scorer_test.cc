// What Scorer adds to a predictor: the model's weights, base margins, pieces and metrics.
#include "graft/scorer.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "graft/page_view.h"
#include "plugins/predictors/rig.h"
#include "plugins/predictors/shapley.h"
#include "support/devices.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using enum Output;

// A sample as a model of one tree a round, and a table.
struct Served {
  explicit Served(const Shape& shape) : sample(shape) {
    for (Tree& tree : sample.trees) {
      for (float& threshold : tree.threshold) threshold = std::clamp(threshold, -9.0F, 9.0F);
      model.round_offsets.push_back(model.rounds() + 1);
    }
    model.columns.resize(shape.features);
    model.objective = "reg:squarederror";
    model.base_scores = sample.base_scores;
    model.trees = sample.trees;
    for (const auto& cell : sample.cells) cells.push_back(cell.value_or(kMissing));
  }

  Dataset Data(const RowInfo& info = {}) const {
    return Dataset::Dense({cells.data(), sample.shape.rows, sample.shape.features}, info);
  }

  // The model gets weights, and the sample the trees that they stand for.
  void Weigh() {
    for (Tree& tree : sample.trees) {
      const float weight = model.tree_weights.emplace_back(model.tree_weights.size() % 3 * 0.5F);
      for (float& value : tree.values) value *= weight;
    }
  }

  Sample sample;
  Model model;
  std::vector<float> cells;
};

class Scorers : public DeviceTest {
 protected:
  static Scorer Make(const Model& model, Parameters parameters = {}) {
    parameters.emplace_back("device", device());
    return Scorer(model, parameters);
  }
};
GRAFT_ON_EACH_DEVICE(Scorers);

TEST_P(Scorers, PredictABarePageAsADataset) {
  const Served served({.rows = 30, .features = 20});
  const Scorer scorer = Make(served.model);
  const View<const float> cells(served.cells.data(), 30, 20);
  for (const Output output : {kPrediction, kLeaves, kContributions}) {
    const int64_t width = scorer.Width(output);
    std::vector<float> results(30 * width);
    for (int64_t row = 0; row < 30; ++row) {
      scorer.Predict(DensePage(cells.Rows(row, 1)), {&results[row * width], 1, width}, output);
    }
    EXPECT_EQ(results, scorer.Predict(served.Data(), output));
  }
  float result = 0;
  EXPECT_THAT([&] { scorer.Predict(DensePage({cells.data(), 1, 19}), {&result, 1, 1}); },
              FailsWith("19 columns", "the model has 20"));
}

TEST_P(Scorers, GiveEachOutputItsWidthAndNothingForNoRows) {
  Served served({.rows = 0, .features = 4, .trees = 7, .outputs = 3});
  served.model.link = Link::kArgmax;
  const Scorer scorer = Make(served.model);
  for (const auto& [output, width] : {std::pair{kPrediction, 1},
                                      {kMargin, 3},
                                      {kLeaves, 7},
                                      {kContributions, 15},
                                      {kApproximateContributions, 15},
                                      {kInteractions, 75},
                                      {kApproximateInteractions, 75}}) {
    EXPECT_EQ(scorer.Width(output), width);
    EXPECT_THAT(scorer.Predict(served.Data(), output), testing::IsEmpty());
  }
}

TEST_P(Scorers, ExplainTreesAtTheirDropoutWeights) {
  Served served({.rows = 20, .features = 4, .outputs = 3});
  served.Weigh();
  const Scorer scorer = Make(served.model);
  const Dataset data = served.Data();
  EXPECT_TRUE(Close(scorer.Predict(data, kContributions), ShapleyValues(served.sample)));
  EXPECT_TRUE(Close(scorer.Predict(data, kInteractions), ShapleyInteractions(served.sample)));
  EXPECT_TRUE(
      Close(scorer.Predict(data, kApproximateContributions), PathAttributions(served.sample)));
  EXPECT_EQ(scorer.Predict(data, kLeaves).back(),
            served.sample.Leaf(served.sample.trees.back(), 19));
}

TEST_P(Scorers, PutBaseMarginsInTheBiasInPlaceOfTheBaseScoresWhereverTheResultsGo) {
  Served served({.rows = 3, .features = 4, .outputs = 2});
  const std::vector<float> margins = {1, 2, 3, 4, 5, 6};
  const Dataset data = served.Data({.base_margins = {margins.data(), 3, 2}});
  const Scorer scorer = Make(served.model);
  const Runtime runtime(device());
  served.sample.base_scores = {0, 0};
  for (auto [output, expected] : {std::pair{kContributions, ShapleyValues(served.sample)},
                                  {kInteractions, ShapleyInteractions(served.sample)}}) {
    const int64_t width = scorer.Width(output);
    for (int64_t i = 0; i < 6; ++i) expected[(i + 1) * width / 2 - 1] += margins[i];
    EXPECT_TRUE(Close(scorer.Predict(data, output), expected));
    const Buffer<float> out(runtime.context(), 3 * width);
    scorer.Predict(data, {out.data(), 3, width, runtime.context().device()}, output);
    EXPECT_TRUE(Close(out.Download(), expected));
  }
}

TEST_P(Scorers, JoinThePiecesOfAnOutputTooLargeToPassAtOnce) {
  constexpr int64_t kRows = 70;
  constexpr int32_t kColumns = 999;
  const Served served({.rows = kRows, .features = kColumns, .trees = 2, .leaves = 9});
  const std::vector<float> margins = served.sample.NaiveMargins();
  const Scorer scorer = Make(served.model);
  const std::vector<float> all =
      scorer.Predict(served.Data({.base_margins = {margins.data(), kRows}}), kInteractions);
  for (const int64_t row : {0, 66, 67, 69}) {
    const Dataset one = Dataset::Dense({&served.cells[row * kColumns], 1, kColumns},
                                       {.base_margins = {&margins[row], 1}});
    const std::vector<float> alone = scorer.Predict(one, kInteractions);
    EXPECT_TRUE(SameBits(std::span(all).subspan(row * alone.size(), alone.size()), alone)) << row;
  }
}

TEST_P(Scorers, EvaluateEachRoundAsTheModelSoFar) {
  Served served({.rows = 50, .trees = 6});
  served.Weigh();
  served.model.round_offsets = {0, 2, 3, 6};
  const std::vector<float> zeros(50);
  const Dataset data = served.Data({.labels = {zeros.data(), 50}});
  const Scorer scorer = Make(served.model, {{"eval_metric", "mae,rmse"}});
  const std::vector<std::vector<Score>> curves = scorer.EvaluateEachRound(data);
  ASSERT_EQ(curves.size(), 3);
  EXPECT_EQ(curves[2].at(1).value, scorer.Evaluate(data).at(1).value);
  for (int64_t round = 2; round >= 0; --round) {
    served.sample.trees.resize(served.model.round_offsets[round + 1]);
    double error = 0;
    for (const float margin : served.sample.NaiveMargins()) error += std::abs(margin) / 50.0;
    EXPECT_EQ(curves[round].at(0).metric, "mae");
    EXPECT_NEAR(curves[round].at(0).value, error, 1e-6);
  }

  served.model.round_offsets = {0, 7};
  EXPECT_THAT([&] { Make(served.model).EvaluateEachRound(data); }, FailsWith("offsets", "6 trees"));
}

TEST_P(Scorers, GiveMetricsTheModelsParametersUnlessGivenOthers) {
  Served served({.rows = 1, .trees = 0});
  served.model.base_scores = {1};
  served.model.objective = "reg:quantileerror";
  served.model.parameters = {{"quantile_alpha", "0.25"}};
  const float label = 9;
  const Dataset data = served.Data({.labels = {&label, 1}});
  EXPECT_DOUBLE_EQ(Make(served.model).Evaluate(data).at(0).value, 0.25 * 8);

  std::string log;
  const Scorer other(served.model, {{"device", device()}, {"quantile_alpha", "0.75"}},
                     {.log = [&](auto /*level*/, std::string_view text) { log += text; }});
  EXPECT_EQ(log, "");
  EXPECT_DOUBLE_EQ(other.Evaluate(data).at(0).value, 0.75 * 8);
}

TEST_P(Scorers, TakeTheDefaultMetricThatTheObjectivesParametersChoose) {
  Served served({.rows = 1, .trees = 0});
  served.model.base_scores = {1};
  served.model.objective = "reg:tweedie";
  served.model.link = Link::kExp;
  served.model.parameters = {{"tweedie_variance_power", "1.25"}};
  const float label = 9;
  EXPECT_EQ(Make(served.model).Evaluate(served.Data({.labels = {&label, 1}})).at(0).metric,
            "tweedie-nloglik@1.25");
}

}  // namespace
}  // namespace graft::test
