#include "graft/inspect.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "sample.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Importance, CountsAveragesAndAddsUpTheSplitsOnEachColumn) {
  Model model = SampleModel();
  model.columns.push_back({"unused"});
  model.trees.push_back(SampleTree());
  model.trees[1].gain = {1, 0, 2, 0, 0};
  model.trees[1].cover = {20, 12, 8, 4, 4};
  model.round_offsets = {0, 1, 2};
  EXPECT_THAT(Importance(model, ImportanceType::kWeight), ElementsAre(2, 2, 0));
  EXPECT_THAT(Importance(model, ImportanceType::kGain), ElementsAre(4, 3, 0));
  EXPECT_THAT(Importance(model, ImportanceType::kCover), ElementsAre(15, 7, 0));
  EXPECT_THAT(Importance(model, ImportanceType::kTotalGain), ElementsAre(8, 6, 0));
  EXPECT_THAT(Importance(model, ImportanceType::kTotalCover), ElementsAre(30, 14, 0));
}

TEST(Dump, WritesText) {
  EXPECT_EQ(Dump(SampleModel(), DumpFormat::kText, true),
            "booster[0]:\n"
            "0:[age<0.5] yes=1,no=2,missing=1,gain=7,cover=10\n"
            "\t1:leaf=-1,cover=4\n"
            "\t2:[wood:{\"ash\",\"oak\"}] yes=4,no=3,missing=4,gain=4,cover=6\n"
            "\t\t3:leaf=2,cover=1\n"
            "\t\t4:leaf=3,cover=5\n");
}

TEST(Dump, WritesJson) {
  const std::vector<std::string> lines = {
      "[",
      (R"(  { "nodeid": 0, "depth": 0, "split": "age", "split_condition": 0.5, )"
       R"("yes": 1, "no": 2, "missing": 1 , "children": [)"),
      R"(    { "nodeid": 1, "leaf": -1 }, )",
      (R"(    { "nodeid": 2, "depth": 1, "split": "wood", "split_condition": [0, 2], )"
       R"("categories": ["ash", "oak"], "yes": 4, "no": 3, "missing": 4 , "children": [)"),
      R"(      { "nodeid": 3, "leaf": 2 }, )",
      R"(      { "nodeid": 4, "leaf": 3 })",
      "    ]}",
      "  ]}",
      "]"};
  std::string expected;
  for (const std::string& line : lines) expected += line + "\n";
  EXPECT_EQ(Dump(SampleModel(), DumpFormat::kJson), expected);
}

TEST(Dump, WritesGraphviz) {
  EXPECT_THAT(Dump(SampleModel(), DumpFormat::kGraphviz, true),
              testing::StartsWith("digraph {\n"
                                  "    graph [ rankdir=TB ]\n\n"
                                  "    0 [ label=\"age<0.5\ngain=7\ncover=10\" ]\n"
                                  "    0 -> 1 [label=\"yes, missing\" color=\"#0000FF\"]\n"
                                  "    0 -> 2 [label=\"no\" color=\"#FF0000\"]\n\n"
                                  "    1 [ label=\"leaf=-1\ncover=4\" ]\n"));
}

TEST(Dump, ShowsVectorLeavesAndNumbersWhatHasNoName) {
  Model model = VectorModel();
  model.columns = {{}, {"", true}};
  EXPECT_THAT(
      Dump(model, DumpFormat::kText),
      HasSubstr(
          "booster[1]:\n0:[f0<0.5] yes=1,no=2,missing=1\n\t1:leaf=[-1, -10]\n\t2:[f1:{0,2}]"));
}

TEST(Dump, TellsAdjacentThresholdsApart) {
  for (const DumpFormat format : {DumpFormat::kText, DumpFormat::kJson, DumpFormat::kGraphviz}) {
    EXPECT_THAT(Dump(SampleModel(0.7F), format), HasSubstr("0.699999988"));
    EXPECT_THAT(Dump(SampleModel(0.70000005F), format), HasSubstr("0.700000048"));
  }
}

TEST(Dump, KeepsAwkwardNamesAsText) {
  Model model = SampleModel();
  model.columns = {{"a<[\"b\"]\\N\t&lt;{}"}, {"größe", true, {"日本", "", "\n"}}};
  const std::string text = Dump(model, DumpFormat::kText);
  EXPECT_THAT(text, HasSubstr(R"(0:[a<[\"b\"]\\N\t&lt;{}<0.5])"));
  EXPECT_THAT(text, HasSubstr(R"(2:[größe:{"日本","\n"}])"));
  const std::string json = Dump(model, DumpFormat::kJson);
  EXPECT_THAT(json, HasSubstr(R"("split": "a<[\"b\"]\\N\t&lt;{}")"));
  EXPECT_THAT(json, HasSubstr(R"("categories": ["日本", "\n"])"));
  const std::string graph = Dump(model, DumpFormat::kGraphviz);
  EXPECT_THAT(graph, HasSubstr("label=\"a<[\\\"b\\\"]\\\\N\t&amp;lt;{}<0.5\""));
  EXPECT_THAT(graph, HasSubstr("label=\"größe:{\\\"日本\\\",\\\"\n\\\"}\""));
}

TEST(Dump, WalksATreeAsDeepAsTheLimitAndRefusesADeeperOne) {
  constexpr int32_t kDepth = 10'000;
  Tree chain;
  for (int32_t node = 0; node <= 2 * kDepth; ++node) chain.AddLeaf(1, 1);
  for (int32_t node = 0; node < 2 * kDepth; node += 2) {
    chain.left[node] = node + 1;
    chain.right[node] = node + 2;
  }
  Model model = SampleModel();
  model.trees = {chain};
  EXPECT_EQ(std::ranges::count(Dump(model, DumpFormat::kGraphviz), '>'), 2 * kDepth);

  for (int leaf = 0; leaf < 2; ++leaf) chain.AddLeaf(1, 1);
  chain.left[2 * kDepth] = 2 * kDepth + 1;
  chain.right[2 * kDepth] = 2 * kDepth + 2;
  model.trees = {chain};
  EXPECT_THAT([&] { Dump(model, DumpFormat::kText); }, FailsWith("deeper than the limit of 10000"));
}

TEST(Dump, RefusesATreeThatIsNotSafeToWalk) {
  Model model = SampleModel();
  model.trees[0].left[2] = 0;
  EXPECT_THAT([&] { Dump(model, DumpFormat::kText); }, FailsWith("tree 0", "reached twice"));
}

}  // namespace
}  // namespace graft::test
