// Models that XGBoost's releases wrote, and what each release predicted with them.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>
#include <vector>

#include "graft/dataset.h"
#include "graft/model.h"
#include "graft/scorer.h"
#include "support/files.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;

class XgboostModels : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(folder)) GTEST_SKIP() << folder << " is absent";
  }

  std::vector<fs::path> Files() const {
    std::vector<fs::path> files;
    for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
      if (path.extension() == ".json" || path.extension() == ".ubj") files.push_back(path);
    }
    EXPECT_THAT(files, testing::Not(testing::IsEmpty()));
    return files;
  }

  const fs::path folder = SharedDirectory() / "models";
};

TEST_F(XgboostModels, LoadAlikeFromBothFormsAndSurviveSaving) {
  for (const fs::path& file : Files()) {
    const Model model = LoadModel(file);
    EXPECT_EQ(model.rounds(), 5) << file;
    EXPECT_EQ(LoadModel(fs::path(file).replace_extension(".json")), model) << file;
    EXPECT_EQ(ModelFromJson(ToJson(model)), model) << file;
    EXPECT_EQ(ModelFromJson(ToUbjson(model)), model) << file;
  }
}

TEST_F(XgboostModels, PredictWhatTheirReleaseDid) {
  for (const fs::path& file : Files()) {
    const char* name = file.stem() == "string_categories" ? "rows_strings.csv" : "rows.csv";
    const Dataset rows = Dataset::Read({.path = folder / name});
    const Model model = LoadModel(file);
    const Scorer scorer(model);
    const int64_t width = scorer.Width();
    const std::vector<float> predictions = scorer.Predict(rows);
    const std::vector<float> margins = scorer.Predict(rows, Output::kMargin);

    // A column for each prediction, and then one for each margin.
    const Dataset answers =
        Dataset::Read({.path = fs::path(file).replace_extension(".expected.csv")});
    const View<const float> stored = answers.matrix()->ReadPage(0).values;
    ASSERT_EQ(std::ssize(predictions), stored.rows() * width) << file;
    for (int64_t row = 0; row < stored.rows(); ++row) {
      std::vector<float> expected(2 * width);
      for (int64_t k = 0; k < 2 * width; ++k) expected[k] = stored(row, k);
      // Older releases let quantiles cross.
      if (model.link == Link::kSorted) std::sort(expected.begin(), expected.begin() + width);
      for (int64_t k = 0; k < 2 * width; ++k) {
        ASSERT_NEAR((k < width ? predictions : margins)[row * width + k % width], expected[k],
                    1e-5F * std::max(1.0F, std::abs(expected[k])))
            << file << ", row " << row << ", column " << k;
      }
    }
  }
}

TEST_F(XgboostModels, BringTheirObjectivesSettings) {
  EXPECT_EQ(LoadModel(folder / "2.1.4/quantile.ubj").parameters,
            (Parameters{{"quantile_alpha", "0.1,0.5,0.9"}}));
}

}  // namespace
}  // namespace graft::test
