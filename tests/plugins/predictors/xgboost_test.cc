// Each device predicts what XGBoost's releases predicted with their own models.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>
#include <vector>

#include "graft/scorer.h"
#include "support/devices.h"
#include "support/files.h"

namespace graft::test {
namespace {

using PredictorsOnXgboostModels = DeviceTest;
GRAFT_ON_EACH_DEVICE(PredictorsOnXgboostModels);

// The file has a column for each prediction, and then one for each margin.
void ExpectStoredAnswers(const Scorer& scorer, const Dataset& rows,
                         const std::filesystem::path& file) {
  const Dataset answers = Dataset::Read({.path = file});
  View<const float> stored = answers.matrix()->ReadPage(0).values;
  const int64_t width = scorer.Width();
  const std::vector<float> predictions = scorer.Predict(rows);
  const std::vector<float> margins = scorer.Predict(rows, Output::kMargin);
  ASSERT_EQ(std::ssize(predictions), stored.rows() * width) << file;

  const auto near = [](float value) {
    return testing::FloatNear(value, 1e-5F * std::max(1.0F, std::abs(value)));
  };
  for (int64_t row = 0; row < stored.rows(); ++row) {
    for (int64_t k = 0; k < width; ++k) {
      ASSERT_THAT(predictions[row * width + k], near(stored(row, k))) << file << ":" << row;
      ASSERT_THAT(margins[row * width + k], near(stored(row, width + k))) << file << ":" << row;
    }
  }
}

TEST_P(PredictorsOnXgboostModels, GiveTheStoredPredictionsAndMargins) {
  const std::filesystem::path folder = SharedDirectory() / "models";
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  const Dataset rows = Dataset::Read({.path = folder / "rows.csv"});
  for (const std::string name : {"binary", "categorical", "multiclass", "pruned", "ranking"}) {
    for (const char* release : {"1.7.6", "2.1.4", "3.0.5", "3.4.2"}) {
      const Scorer scorer(LoadModel(folder / release / (name + ".json")), {{"device", device()}});
      ExpectStoredAnswers(scorer, rows, folder / release / (name + ".expected.csv"));
    }
  }
  const Scorer scorer(LoadModel(folder / "3.4.2/string_categories.json"), {{"device", device()}});
  ExpectStoredAnswers(scorer, Dataset::Read({.path = folder / "rows_strings.csv"}),
                      folder / "3.4.2/string_categories.expected.csv");
}

}  // namespace
}  // namespace graft::test
