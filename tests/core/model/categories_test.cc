// Dictionaries of integers: in the file, and against the data.
#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <vector>

#include "graft/scorer.h"
#include "sample.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr int32_t kUint16 = 12;
constexpr int32_t kInt64 = 15;

// At an age of 1, it predicts 3 for the first and last categories, and else 2.
Model WithIntegers(const std::vector<std::string>& categories, int32_t type = kInt64) {
  Model model = SampleModel();
  model.base_scores = {0};
  model.trees[0].missing_left[2] = 1;
  model.columns[1].categories = categories;
  model.integer_categories = {{1, type}};
  return model;
}

TEST(IntegerCategories, AreWrittenInTheirTypeAndOrderedAsNumbers) {
  const Model model = WithIntegers({"10", "-9007199254740993", "9"});
  EXPECT_THAT(ToJson(model), HasSubstr(R"({"type":15,"values":[10,-9007199254740993,9]}],)"
                                       R"("feature_segments":[0,0,3],"sorted_idx":[1,2,0])"));
  EXPECT_EQ(ModelFromJson(ToJson(model)), model);
  EXPECT_EQ(ModelFromJson(ToUbjson(model)), model);
}

TEST(IntegerCategories, AreStoredAsSignedWhenUnsigned) {
  const Model model = WithIntegers({"65535", "0", "7"}, kUint16);
  EXPECT_THAT(ToJson(model),
              HasSubstr(R"("values":[-1,0,7]}],"feature_segments":[0,0,3],"sorted_idx":[1,2,0])"));
  EXPECT_EQ(ModelFromJson(ToUbjson(model)), model);
}

TEST(IntegerCategories, MustBeIntegers) {
  EXPECT_THAT([] { ToJson(WithIntegers({"1", "oak"})); }, FailsWith("\"wood\"", "\"oak\""));
}

TEST(IntegerCategories, AreLookedUpInDenseAndSparseNumbers) {
  const Scorer scorer(WithIntegers({"700000", "0", "-4"}));
  const std::vector<float> cells = {1, -4, 1, -0.0F, 1, 700000, 1, 2, 1, NAN};
  EXPECT_THAT(scorer.Predict(Dataset::Dense({cells.data(), 5, 2})), ElementsAre(3, 2, 3, 2, 2));

  const std::vector<int64_t> offsets = {0, 2, 3, 5};
  const std::vector<int32_t> indices = {0, 1, 0, 0, 1};
  const std::vector<float> values = {1, 0, 1, 1, -4};
  EXPECT_THAT(scorer.Predict(Dataset::Csr(offsets, indices, values, 2)), ElementsAre(2, 2, 3));
}

TEST(IntegerCategories, AreNotLookedUpInAColumnOfCodes) {
  const Scorer scorer(WithIntegers({"1", "0", "7"}));
  const std::vector<float> cells = {1, 0, 1, 1};
  EXPECT_THAT(scorer.Predict(Dataset::Dense({cells.data(), 2, 2}, {}, {{"age"}, {"wood", true}})),
              ElementsAre(3, 2));
}

TEST(IntegerCategories, NameANumberThatIsUnseen) {
  const Scorer scorer(WithIntegers({"1", "0", "7"}), {{"unseen_category", "error"}});
  const std::vector<float> cells = {1, 2.5F};
  EXPECT_THAT(
      [&] { scorer.Predict(Dataset::Dense({cells.data(), 1, 2}, {}, {{"age"}, {"wood"}})); },
      FailsWith(R"("2.5" in column "wood")"));
}

}  // namespace
}  // namespace graft::test
