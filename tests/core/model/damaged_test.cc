#include <gtest/gtest.h>

#include <string>

#include "graft/model.h"
#include "sample.h"
#include "support/errors.h"

namespace graft::test {
namespace {

struct Edit {
  const char* from;
  const char* to;
  const char* message;
};

void ExpectRefused(std::initializer_list<Edit> edits, const Model& model = SampleModel()) {
  for (const Edit& edit : edits) {
    const std::string json = EditedSample(edit.from, edit.to, model);
    EXPECT_THAT([&] { ModelFromJson(json); }, FailsWith(edit.message)) << edit.to;
  }
}

TEST(DamagedModel, LoadsWithCrlf) {
  std::string json;
  for (const char c : ToJson(SampleModel())) {
    json += c;
    if (c == ',' || c == '}') json += "\r\n  ";
  }
  EXPECT_EQ(ModelFromJson(json), SampleModel());
}

TEST(DamagedModel, FailsWhenEmptyOrCutAnywhere) {
  const std::string json = ToJson(SampleModel());
  EXPECT_THAT([] { ModelFromJson(""); }, FailsWith("empty"));
  EXPECT_THAT([&] { ModelFromJson(json.substr(0, json.size() / 2)); }, FailsWith("stops short"));
  for (size_t size = 1; size < json.size(); ++size) {
    ASSERT_THAT([&] { ModelFromJson(json.substr(0, size)); }, FailsWith("JSON")) << size;
  }
}

TEST(DamagedModel, FailsWhenItIsSomethingElse) {
  EXPECT_THAT([] { ModelFromJson("a,b\n1,2\n"); }, FailsWith("invalid JSON at byte 0"));
  EXPECT_THAT([] { ModelFromJson("{}"); }, FailsWith("\"learner\" is missing"));
  EXPECT_THAT([] { ModelFromJson("[\"\xF0"); }, FailsWith("JSON"));
}

TEST(DamagedModel, MayNestUpToTheLimit) {
  const auto nested = [](int depth) {
    return EditedSample("[3,4,0]", std::string(depth - 1, '[') + std::string(depth - 1, ']'));
  };
  EXPECT_EQ(ModelFromJson(nested(64)), SampleModel());
  EXPECT_THAT([&] { ModelFromJson(nested(65)); }, FailsWith("nested past the limit of 64"));
}

TEST(DamagedModel, FailsOnATreeThatIsNotSafeToWalk) {
  ExpectRefused({
      {"[1,-1,3,", "[1,-1,5,", "trees[0]: node 2 has the child 5"},
      {"[2,-1,4,", "[2,-1,-7,", "node 2 has the child -7"},
      {"[1,-1,3,", "[1,-1,0,", "node 0 is reached twice"},
      {"[1,-1,3,", "[1,-1,2,", "node 2 is reached twice"},
      {"[1,-1,3,", "[1,-1,4,", "node 4 is reached twice"},
      {"[1,-1,3,", "[-1,-1,3,", "node 0 has the children -1 and 2"},
      {"[2,-1,4,", "[3,-1,4,", "node 2 splits, but cannot be reached"},
      {"[1,-1,3,", "[4294967297,-1,3,", "left_children: item 0 is not a 32-bit integer"},
      {R"(indices":[0,0,1)", R"(indices":[0,0,2)", "splits on column 2"},
      {R"(indices":[0,0,1)", R"(indices":[0,0,-1)", "splits on column -1"},
      {"[0.5,-1.0,", "[NaN,-1.0,", "threshold is not finite"},
      {"[0.5,-1.0,", "[0.5,NaN,", "leaf 1 has the value nan"},
      {"[0.5,-1.0,", "[0.5,null,", "item 1 is not a 32-bit float"},
      {R"("tree_info":[0])", R"("tree_info":[1])", "from output 1"},
      {R"("tree_info":[0])", R"("tree_info":[-1])", "from output -1"},
  });
}

TEST(DamagedModel, FailsOnCategoriesOutOfPlace) {
  ExpectRefused({
      {R"(ies":[0,2])", R"(ies":[2,0])", "categories do not rise"},
      {R"(ies":[0,2])", R"(ies":[-1,2])", "categories do not rise"},
      {R"(ies":[0,2])", R"(ies":[0,16777216])", "categories do not rise"},
      {R"(_sizes":[2])", R"(_sizes":[3])", "out of place"},
      {R"(_sizes":[2])", R"(_sizes":[-1])", "out of place"},
      {R"(_segments":[0],)", R"(_segments":[9223372036854775807],)", "out of place"},
      {R"(_nodes":[2])", R"(_nodes":[9])", "split_type 1 and 0 categories"},
      {"[0,3,6,9]", "[0,3,6,99]", "enc[1].offsets"},
      {"[0,3,6,9]", "[0,7,6,9]", "enc[1].offsets"},
      {"[97,", "[997,", "not a byte"},
      {R"("offsets":[0,3,6,9])", R"("type":7)", "enc[1].type"},
      {R"("offsets":[0,3,6,9],"values":[97,)", R"("type":9,"values":[997,)", "fit in 8 bits"},
      {R"({"offsets":[],"values":[]},)", "", "enc: 1 items for 2 columns"},
  });
}

TEST(DamagedModel, FailsOnCountsThatDisagree) {
  ExpectRefused({
      {R"("num_nodes":"5")", R"("num_nodes":"2000000000")", "expected 2000000000 items, found 5"},
      {R"("num_nodes":"5")", R"("num_nodes":"0")", "num_nodes"},
      {R"("num_trees":"1")", R"("num_trees":"2000000000")", "num_trees is 2000000000"},
      {R"("2","num_target")", R"("2000000000","num_target")", "num_feature"},
      {R"("2","num_target")", R"("60000000","num_target")", "num_feature is 2"},
      {R"("num_class":"0")", R"("num_class":"2000000000")", "num_class"},
      {R"("num_target":"1")", R"("num_target":"-1")", "num_target"},
      {R"("0.75")", R"("[1,2]")", "2 scores for 1 outputs"},
      {R"("0.75")", R"("NaN")", "base_score nan"},
      {R"(indptr":[0,1])", R"(indptr":[0,2])", "iteration_indptr"},
      {R"(indptr":[0,1])", R"(indptr":[])", "iteration_indptr"},
      {R"(["age","wood"])", R"(["age"])", "feature_names: 1 items for 2 columns"},
      {"[10.0,", "[", "sum_hessian: expected 5 items, found 4"},
      {"{},", R"({"graft.classes":"[\"a\"]"},)", "names 1 classes, but predicts 2"},
      {"{},", R"({"graft.parameters":"[[\"a\"]]"},)", "a name and a value"},
  });
}

TEST(DamagedModel, FailsOnVectorLeavesOrTreeWeightsOutOfPlace) {
  ExpectRefused(
      {
          {"[2,0,4,1,2]", "[2,0,4,1,3]", "leaf_weights: leaf 4 is number 3 of 3"},
          {"[2,0,4,1,2]", "[2,-1,4,1,2]", "leaf 1 is number -1"},
          {"[-1.0,-10.0,", "[-1.0,NaN,", "leaf 1 has the value nan"},
          {R"(vector":"2")", R"(vector":"2000000000")", "size_leaf_vector"},
          {R"(vector":"2")", R"(vector":"1")", "base_weights: expected 5 items, found 10"},
          {R"("tree_info":[0,)", R"("tree_info":[1,)", "2 value(s) from output 1"},
          {"[0.5,0.25]", "[0.5]", "2 trees but 1 weights"},
          {"[0.5,0.25]", "[0.5,NaN]", "the weight nan"},
      },
      VectorModel());
}

TEST(DamagedModel, NamesABoosterOrObjectiveThatItDoesNotKnow) {
  ExpectRefused({
      {R"("gbtree"})", R"("gblinear"})", "gblinear is deprecated in XGBoost"},
      {R"("gbtree"})", R"("gbforest"})", "expected gbtree or dart"},
      {"reg:squarederror", "reg:cubederror", "\"reg:cubederror\" is none of XGBoost's objectives"},
  });
}

// Counts the edits that leave a model.
int64_t ChangeEachByte(const std::string& file, std::string_view bytes) {
  int64_t loaded = 0;
  for (size_t at = 0; at < file.size(); ++at) {
    for (const char byte : bytes) {
      std::string edited = file;
      edited[at] = byte;
      Model model;
      try {
        model = ModelFromJson(edited);
      } catch (const Error&) {
        continue;
      }
      ++loaded;
      EXPECT_EQ(ModelFromJson(ToJson(model)), model) << "byte " << at << " is " << int{byte};
    }
  }
  return loaded;
}

TEST(DamagedModel, GivesAnErrorOrAWholeModelWhateverByteChanges) {
  using namespace std::string_view_literals;
  for (const Model& model : {SampleModel(), VectorModel()}) {
    EXPECT_GT(ChangeEachByte(ToJson(model), "09-\"[\0"sv), 0);
    EXPECT_GT(ChangeEachByte(ToUbjson(model), "\0\x7F\xFF[{#"sv), 0);
  }
}

}  // namespace
}  // namespace graft::test
