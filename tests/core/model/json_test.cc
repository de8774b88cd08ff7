#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cfenv>
#include <cfloat>
#include <cmath>
#include <locale>
#include <random>
#include <string>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

#include "graft/model.h"
#include "sample.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Model Reloaded(const Model& model) { return ModelFromJson(ToJson(model)); }

float ThresholdReadFrom(const std::string& text) {
  const std::string json =
      EditedSample("\"split_conditions\":[0.5", "\"split_conditions\":[" + text);
  return ModelFromJson(json).trees[0].threshold[0];
}

TEST(ModelJson, IsLaidOutAsXgboostWritesIt) {
  EXPECT_EQ(
      ToJson(SampleModel()),
      R"({"learner":{"attributes":{},"feature_names":["age","wood"],"feature_types":["float","c"],)"
      R"("gradient_booster":{"model":{"cats":{"enc":[{"offsets":[],"values":[]},)"
      R"({"offsets":[0,3,6,9],"values":[97,115,104,101,108,109,111,97,107]}],)"
      R"("feature_segments":[0,0,3],"sorted_idx":[0,1,2]},)"
      R"("gbtree_model_param":{"num_parallel_tree":"1","num_trees":"1"},"iteration_indptr":[0,1],)"
      R"("tree_info":[0],"trees":[{"base_weights":[0.25,-1.0,1.5,2.0,3.0],"categories":[0,2],)"
      R"("categories_nodes":[2],"categories_segments":[0],"categories_sizes":[2],)"
      R"("default_left":[1,0,0,0,0],"id":0,"left_children":[1,-1,3,-1,-1],)"
      R"("loss_changes":[7.0,0.0,4.0,0.0,0.0],"parents":[2147483647,0,0,2,2],)"
      R"("right_children":[2,-1,4,-1,-1],"split_conditions":[0.5,-1.0,0.0,2.0,3.0],)"
      R"("split_indices":[0,0,1,0,0],"split_type":[0,0,1,0,0],)"
      R"("sum_hessian":[10.0,4.0,6.0,1.0,5.0],"tree_param":{"num_deleted":"0","num_feature":"2",)"
      R"("num_nodes":"5","size_leaf_vector":"1"}}]},"name":"gbtree"},)"
      R"("learner_model_param":{"base_score":"0.75","boost_from_average":"0","num_class":"0",)"
      R"("num_feature":"2","num_target":"1"},"objective":{"name":"reg:squarederror",)"
      R"("reg_loss_param":{"scale_pos_weight":"1"}}},"version":[3,4,0]})");
}

TEST(ModelJson, KeepsClassesParametersAndAttributes) {
  Model model = SampleModel();
  model.objective = "multi:softprob";
  model.link = Link::kSoftmax;
  model.base_scores = {-0.5F, 0, 2};
  model.classes = {"a,\"b\"", "c", "é"};
  model.parameters = {{"seed", "3"}, {"eval_metric", "merror"}, {"eval_metric", "mlogloss"}};
  model.attributes = {{"graft.label", "kind"}, {"note", "{\n}"}};
  model.trees = {SampleTree(1), SampleTree(2), SampleTree(3)};
  model.trees[1].output = 1;
  model.trees[2].output = 2;
  model.round_offsets = {0, 3};
  EXPECT_EQ(Reloaded(model), model);
  EXPECT_THAT(ToJson(model), HasSubstr(R"("num_class":"3","num_feature":"2","num_target":"1")"));
}

TEST(ModelJson, KeepsSeveralTargetsWithNoTreesOrNames) {
  Model model;
  model.columns.resize(1000);
  model.objective = "binary:logistic";
  model.link = Link::kLogistic;
  model.base_scores = {0.25F, 0.5F};
  EXPECT_EQ(Reloaded(model), model);
  EXPECT_THAT(ToJson(model), HasSubstr(R"("num_class":"0","num_feature":"1000","num_target":"2")"));
  EXPECT_THAT(ToJson(model), HasSubstr(R"("feature_names":[],"feature_types":[])"));
}

TEST(ModelJson, ListsVectorLeavesApartAndNumbersThemInTheRightChildren) {
  const std::string json = ToJson(VectorModel());
  EXPECT_THAT(json, HasSubstr(R"("leaf_weights":[-1.0,-10.0,2.0,20.0,3.0,30.0])"));
  EXPECT_THAT(json, HasSubstr(R"("parents":[-1,0,0,2,2],"right_children":[2,0,4,1,2])"));
  EXPECT_THAT(json, HasSubstr(R"("weight_drop":[0.5,0.25]},"name":"gbtree")"));
  EXPECT_EQ(ModelFromJson(json), VectorModel());
}

TEST(ModelJson, CountsTheParallelTreesOfEachOutput) {
  Model model = VectorModel();
  model.round_offsets = {0, 2};
  EXPECT_THAT(ToJson(model), HasSubstr(R"("num_parallel_tree":"2")"));
  model.trees = {SampleTree(), SampleTree()};
  model.trees[1].output = 1;
  EXPECT_THAT(ToJson(model), HasSubstr(R"("num_parallel_tree":"1")"));
}

TEST(ModelJson, RefusesLeavesForOnlySomeOutputs) {
  Model model = VectorModel();
  model.base_scores = {0, 0, 0};
  EXPECT_THAT([&] { ToJson(model); }, FailsWith("tree 0", "only 1 or all 3"));
}

TEST(ModelJson, RefusesAnAttributeThatTheFileItselfUses) {
  Model model = SampleModel();
  model.attributes["graft.classes"] = "mine";
  EXPECT_THAT([&] { ToJson(model); }, FailsWith("graft.classes", "reserved"));
}

TEST(ModelJson, ReloadsEveryKindOfFloatBitForBit) {
  std::vector<float> floats = {0.7F,    0.70000005F,  -0.0F, FLT_MAX,     -FLT_MAX,
                               FLT_MIN, FLT_TRUE_MIN, 1e10F, 16777216.0F, 7.038531e-26F};
  std::mt19937 random(1);
  while (floats.size() < 2000) {
    const auto number = std::bit_cast<float>(static_cast<uint32_t>(random()));
    if (std::isfinite(number)) floats.push_back(number);
  }
  for (const float number : floats) {
    ASSERT_EQ(std::bit_cast<uint32_t>(Reloaded(SampleModel(number)).trees[0].threshold[0]),
              std::bit_cast<uint32_t>(number));
  }
}

TEST(ModelJson, WritesTheShortestFloatWithAPointOrAnExponent) {
  EXPECT_THAT(ToJson(SampleModel(0.70000005F)), HasSubstr("[0.70000005,"));
  EXPECT_THAT(ToJson(SampleModel(0.7F)), HasSubstr("[0.7,"));
  EXPECT_THAT(ToJson(SampleModel(300)), HasSubstr("[300.0,"));
  EXPECT_THAT(ToJson(SampleModel(-FLT_MAX)), HasSubstr("[-3.4028235e+38,"));
}

TEST(ModelJson, RoundsAFloatOnce) {
  // A hair above the midpoint of two floats. As a double it is the midpoint, which rounds down.
  EXPECT_EQ(ThresholdReadFrom("1.00000005960464477539062501"), std::nextafter(1.0F, 2.0F));
}

TEST(ModelJson, ReadsNanAndInfinityWhereXgboostWritesThem) {
  EXPECT_EQ(ThresholdReadFrom("-Infinity"), -FLT_MAX);
  EXPECT_EQ(ThresholdReadFrom("Infinity"), FLT_MAX);
  EXPECT_EQ(ModelFromJson(EditedSample("[0.5,-1.0,0.0,", "[0.5,-1.0,NaN,")), SampleModel());
  EXPECT_EQ(ModelFromJson(EditedSample("[7.0,", "[Infinity,")).trees[0].gain[0], FLT_MAX);
}

TEST(ModelJson, NeverWritesNanOrInfinity) {
  Model model = SampleModel();
  model.trees[0].gain = {INFINITY, 0, NAN, 0, 0};
  EXPECT_THAT(ToJson(model), HasSubstr(R"("loss_changes":[3.4028235e+38,0.0,0.0,0.0,0.0])"));
  model.trees[0].values[1] = INFINITY;
  EXPECT_THAT([&] { ToJson(model); }, FailsWith("tree 0", "leaf 1", "inf"));
}

TEST(ModelJson, KeepsAwkwardNamesAsRawUtf8) {
  Model model = SampleModel();
  model.columns = {{"a<[\"b\"]\\\t"}, {"größe", true, {"", "zz", "é", "日本\n"}}};
  EXPECT_EQ(Reloaded(model), model);
  EXPECT_THAT(ToJson(model), HasSubstr(R"(["a<[\"b\"]\\\t","größe"])"));
  EXPECT_THAT(ToJson(model), Not(HasSubstr("\\u")));
}

TEST(ModelJson, OrdersCategoriesBySignedBytesAsXgboostSearchesThem) {
  Model model = SampleModel();
  model.columns[1].categories = {"a", "z", "é"};
  EXPECT_THAT(ToJson(model), HasSubstr(R"("values":[97,122,-61,-87])"));
  EXPECT_THAT(ToJson(model), HasSubstr(R"("sorted_idx":[2,0,1])"));
}

TEST(ModelJson, RefusesANameThatIsNotUtf8) {
  for (const char* name : {"gr\xF6sse", "gr\xF0"}) {
    Model model = SampleModel();
    model.columns[0].name = name;
    EXPECT_THAT([&] { ToJson(model); }, FailsWith("\"gr", "not UTF-8"));
  }
}

TEST(ModelJson, KeepsTheNumbersOfDeletedNodes) {
  Model model = SampleModel();
  Tree& tree = model.trees[0];
  tree.left[2] = tree.right[2] = -1;
  tree.feature[2] = 0;
  tree.gain[2] = 0;
  tree.categories.clear();
  tree.category_offsets.assign(6, 0);
  EXPECT_EQ(Reloaded(model), model);
  EXPECT_THAT(ToJson(model), HasSubstr(R"("split_indices":[0,0,0,2147483647,2147483647])"));
  EXPECT_THAT(ToJson(model), HasSubstr(R"("num_deleted":"2")"));
}

TEST(ModelJson, RenumbersSiblingsThatAreNotAdjacent) {
  Model model = SampleModel();
  Tree& tree = model.trees[0];
  std::swap(tree.left[2], tree.right[2]);
  std::swap(tree.values[3], tree.values[4]);
  std::swap(tree.cover[3], tree.cover[4]);
  EXPECT_EQ(Reloaded(model), SampleModel());
}

TEST(ModelJson, GivesEachClassAnOlderReleasesOneBaseScore) {
  const Model model = ModelFromJson(EditedSample(R"("num_class":"0")", R"("num_class":"3")"));
  EXPECT_THAT(model.base_scores, ElementsAre(0.75F, 0.75F, 0.75F));
}

TEST(ModelJson, IgnoresADecimalCommaLocale) {
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const Model model = SampleModel(1234.5F);
  const std::string expected = ToJson(model);
  const std::locale before = std::locale::global(std::locale(std::locale(), new Comma));
  const std::string written = ToJson(model);
  const Model read = ModelFromJson(expected);
  std::locale::global(before);
  EXPECT_EQ(written, expected);
  EXPECT_EQ(read, model);
}

TEST(ModelJson, IgnoresAHostThatFlushesDenormalsAndRoundsUp) {
  Model model = SampleModel(1e-42F);
  model.base_scores = {0.7F};  // the nearest float is below 0.7
  const std::string expected = ToJson(model);

  std::fenv_t before{};
  std::fegetenv(&before);
  std::fesetround(FE_UPWARD);
#if defined(__SSE__)
  _mm_setcsr(_mm_getcsr() | 0x8040);  // flush to zero, and read denormals as zero
#endif
  const std::string written = ToJson(model);
  const Model read = ModelFromJson(expected);
  std::fesetenv(&before);

  EXPECT_THAT(written, HasSubstr("[1e-42,"));
  EXPECT_EQ(written, expected);
  EXPECT_EQ(read, model);
}

}  // namespace
}  // namespace graft::test
