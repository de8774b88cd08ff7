#include <gmock/gmock.h>

#include <cstdint>
#include <vector>

#include "graft/model.h"
#include "graft/scorer.h"
#include "sample.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Five rounds of two trees. Tree n has the threshold n and the weight n + 1.
Model Forest() {
  Model model = SampleModel();
  model.trees.clear();
  for (int n = 0; n < 10; ++n) {
    model.trees.push_back(SampleTree(n));
    model.tree_weights.push_back(n + 1);
  }
  model.round_offsets = {0, 2, 4, 6, 8, 10};
  return model;
}

TEST(Slice, TakesWholeRoundsWithTheirWeights) {
  const Model slice = Slice(Forest(), 1, 5, 3);
  EXPECT_THAT(slice.trees, ElementsAre(SampleTree(2), SampleTree(3), SampleTree(8), SampleTree(9)));
  EXPECT_THAT(slice.tree_weights, ElementsAre(3, 4, 9, 10));
  EXPECT_THAT(slice.round_offsets, ElementsAre(0, 2, 4));
  EXPECT_EQ(Slice(Forest(), 0, 5), Forest());
  EXPECT_EQ(Slice(Forest(), 2, 2).rounds(), 0);
  EXPECT_EQ(Slice(Forest(), 2, 5, INT64_MAX).rounds(), 1);
}

TEST(Slice, DropsTheBestIterationOfTheWhole) {
  Model model = Forest();
  model.attributes = {{"best_iteration", "4"}, {"note", "kept"}};
  EXPECT_THAT(Slice(model, 0, 2).attributes, ElementsAre(testing::Pair("note", "kept")));
}

TEST(Slice, RefusesRoundsThatTheModelLacks) {
  EXPECT_THAT([] { Slice(Forest(), 0, 6); }, FailsWith("0 to 6", "0 to 5"));
  EXPECT_THAT([] { Slice(Forest(), -1, 2); }, FailsWith("-1 to 2"));
  EXPECT_THAT([] { Slice(Forest(), 3, 2); }, FailsWith("3 to 2"));
  EXPECT_THAT([] { Slice(Forest(), 0, 2, 0); }, FailsWith("step", "at least 1"));
}

TEST(Plain, PredictsTheSameWithScalarLeavesAndNoWeights) {
  const Model plain = Plain(VectorModel());
  EXPECT_THAT(plain.tree_weights, IsEmpty());
  EXPECT_THAT(plain.round_offsets, ElementsAre(0, 2, 4));
  EXPECT_THAT(plain.trees, testing::Each(testing::Field(&Tree::leaf_size, 1)));

  const std::vector<float> cells = {0, 0, 1, 1, 1, 2};
  const Dataset rows = Dataset::Dense({cells.data(), 3, 2});
  const std::vector<float> expected = {-0.25F, -8, 2, 14.5F, 2.75F, 22};
  EXPECT_EQ(Scorer(VectorModel()).Predict(rows), expected);
  EXPECT_EQ(Scorer(plain).Predict(rows), expected);
}

TEST(Plain, MovesTheDictionariesToANote) {
  const Model plain = Plain(SampleModel());
  EXPECT_THAT(plain.columns, ElementsAre(Column{"age"}, Column{"wood", true}));
  EXPECT_EQ(plain.attributes.at("graft.categories"), R"([[],["ash","elm","oak"]])");
  EXPECT_EQ(Plain(plain), plain);
}

TEST(Plain, LeavesOutARankersPositionBiases) {
  Model model = SampleModel();
  model.objective = "rank:ndcg";
  model.parameters = {{"lambdarank_unbiased", "true"}};
  EXPECT_THAT(ToJson(Plain(model)), testing::Not(HasSubstr("ti+")));
}

TEST(Plain, SavesOneQuantileAsRegressionAndRefusesSeveral) {
  Model model = SampleModel();
  model.objective = "reg:quantileerror";
  model.link = Link::kSorted;
  EXPECT_THAT(ToJson(Plain(model)), HasSubstr(R"("name":"reg:squarederror")"));
  model.base_scores = {0, 1};
  EXPECT_THAT([&] { Plain(model); }, FailsWith("reg:quantileerror", "2 outputs"));
}

}  // namespace
}  // namespace graft::test
