// Monotone and interaction constraints, and feature weights.
#include <algorithm>
#include <map>
#include <set>

#include "graft/page_view.h"
#include "support/errors.h"
#include "training/training.h"

namespace graft::test {
namespace {

using Features = std::set<int32_t>;

// The features on each path from a root to a leaf.
std::set<Features> Paths(const Model& model) {
  std::set<Features> paths;
  for (const Tree& tree : model.trees) {
    std::vector<Features> above(tree.nodes());
    for (int32_t node = 0; node < tree.nodes(); ++node) {
      if (tree.IsLeaf(node)) {
        paths.insert(above[node]);
        continue;
      }
      above[node].insert(tree.feature[node]);
      above[tree.left[node]] = above[tree.right[node]] = above[node];
    }
  }
  return paths;
}

Table Named(Table table, const std::vector<std::string>& names) {
  table.columns.resize(table.features.size());
  for (size_t at = 0; at < names.size(); ++at) table.columns[at].name = names[at];
  return table;
}

class Constraints : public TrainingTest {
 protected:
  // The steps up and the steps down, over all rows and outputs, as a feature takes these values.
  std::pair<int, int> Sweep(const Model& model, Table table, int32_t feature, float from, float to,
                            float step) const {
    std::pair<int, int> steps;
    std::vector<float> last;
    for (int at = 0; from + static_cast<float>(at) * step <= to; ++at) {
      std::ranges::fill(table.features[feature], from + static_cast<float>(at) * step);
      const std::vector<float> now = Predict(model, table);
      for (size_t cell = 0; cell < last.size(); ++cell) {
        steps.first += now[cell] > last[cell] ? 1 : 0;
        steps.second += now[cell] < last[cell] ? 1 : 0;
      }
      last = now;
    }
    return steps;
  }
};
GRAFT_ON_EACH_DEVICE(Constraints);

using testing::Gt;
using testing::Pair;

TEST_P(Constraints, KeepAFeatureMonotoneWithMissingValuesCategoriesAndAnyLoss) {
  const Table table = Mixed(1500);
  ASSERT_THAT(Sweep(Train(table, "", 8), table, 3, -3, 3, 0.25), Pair(Gt(0), Gt(0)));
  const std::string quantiles = "objective=reg:quantileerror quantile_alpha=0.1,0.5,0.9 ";
  for (const std::string& settings : {std::string("gradient_width=narrow"),
                                      std::string("tree_method=approx alpha=1 max_delta_step=0.5"),
                                      std::string("rate_drop=0.3 subsample=0.5"), quantiles,
                                      quantiles + "multi_strategy=multi_output_tree"}) {
    const Model model = Train(table, settings + " monotone_constraints={3:1,0:-1}", 8);
    EXPECT_THAT(Sweep(model, table, 3, -3.5, 3.5, 0.25), Pair(Gt(0), 0)) << settings;
    EXPECT_THAT(Sweep(model, table, 0, -3.5, 3.5, 0.25), Pair(0, Gt(0))) << settings;
  }
}

TEST_P(Constraints, OrderCategoriesByTheirCodes) {
  const Table table = Mixed(1500);
  EXPECT_THAT(Sweep(Train(table, "monotone_constraints={6:1}", 20), table, 6, 0, 19, 1),
              Pair(Gt(0), 0));
}

TEST_P(Constraints, PoolTheValuesThatWouldBreakTheOrder) {
  const Table table{{{1, 2, 3, 4}}, {{0, 6, 4, 10}}};
  EXPECT_THAT(Fit(table, "monotone_constraints=1"), AreNear({0, 5, 5, 10}));
  EXPECT_THAT(Fit(table, "monotone_constraints=-1"), AreNear({5, 5, 5, 5}));
}

TEST_P(Constraints, LeaveMissingValuesFreeToLieOnEitherSide) {
  for (const std::string direction : {"1", "-1"}) {
    EXPECT_THAT(Fit({{{1, 1, kMissing}}, {{3, 3, 9}}}, "monotone_constraints=" + direction),
                AreNear({3, 3, 9}));
  }
}

TEST_P(Constraints, KeepEachPathInsideOneSet) {
  const Table table = Generate({.rows = 1000});
  for (const std::string sampling : {"", " colsample_bynode=0.6"}) {
    const auto paths =
        Paths(Train(table, "interaction_constraints=[[0,1],[1,2,3]]" + sampling, 40));
    EXPECT_THAT(paths,
                testing::Each(testing::AnyOf(testing::IsSubsetOf({0, 1}),
                                             testing::IsSubsetOf({1, 2, 3}), testing::SizeIs(1))));
    EXPECT_THAT(paths, testing::IsSupersetOf({Features{0, 1}, Features{1, 2, 3}, Features{5}}));
  }
}

TEST_P(Constraints, SampleFeaturesInProportionToTheirWeights) {
  std::map<int32_t, double> trees;
  for (const Tree& tree :
       Train(Grid(), "eta=0 max_depth=1 colsample_bytree=0.3 feature_weights=3,0,1", 400).trees) {
    trees[tree.feature[0]] += 1;
  }
  EXPECT_THAT(trees, testing::ElementsAre(Pair(0, testing::DoubleNear(300, 30)),
                                          Pair(2, testing::DoubleNear(100, 30))));
}

TEST_P(Constraints, TakeColumnsByPositionOrNameAsPythonJsonOrAPersonWritesThem) {
  const Dataset data = ToDataset(Named(Grid(), {"age", "size, (cm)", "0"}));
  const auto trees = [&](const std::string& name, const std::string& text) {
    return Booster(data, {{"device", device()}, {name, text}}, host_).Train({.rounds = 3}).trees;
  };
  const auto all_alike = [&](const std::string& name, const std::vector<std::string>& texts) {
    EXPECT_NE(trees(name, texts[0]), trees(name, "()"));
    for (const std::string& text : texts)
      EXPECT_EQ(trees(name, text), trees(name, texts[0])) << text;
  };
  all_alike("monotone_constraints",
            {"(0,-1,1)", " [0, -1.0, +1,] ", "0,-1,1", "{'size, (cm)': -1, '0': 1}",
             R"x({"size, (cm)":-1,"0":1})x", "1: -1, 2: 1"});
  all_alike("monotone_constraints", {"(-1,0,0)", "(-1,)", "-1", "age:-1"});
  all_alike("interaction_constraints",
            {"[[age,2],[1]]", "[['age', '0'], ['size, (cm)']]", "((2, age),)"});
}

TEST_P(Constraints, ThatCannotBeReadAreRefusedWithTheCause) {
  const Table table = Named(Grid(), {"a", "b", "c"});
  for (const auto& [given, cause] : std::map<std::string, const char*>{
           {"monotone_constraints=(1,0,0,1)", "only 3 features"},
           {"monotone_constraints=(2,0)", "1, 0 or -1"},
           {"monotone_constraints=(1,0", "closing bracket at character 5"},
           {"monotone_constraints=(1,,0)", "a name or a number at character 4"},
           {"monotone_constraints={d:1}", "no feature is named \"d\""},
           {"monotone_constraints={a:up}", "\"up\" is not a number"},
           {"monotone_constraints={a:1,0:-1}", "given twice"},
           {"interaction_constraints=[0,1]", "a list in brackets"},
           {"interaction_constraints=[[0,3]]", "from 0 to 2"},
           {"interaction_constraints=[['a]]", "a closed quote"},
           {"feature_weights=1,-1,1", "negative"},
           {"feature_weights=0,0,0", "positive"}}) {
    const std::string& settings = given;
    EXPECT_THAT([&] { Train(table, settings); }, FailsWith(settings, cause));
  }
}

}  // namespace
}  // namespace graft::test
