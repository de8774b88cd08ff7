// Each case gives the plain trainer's model file and margins: on each device and, on the CPU, with
// 1, 2 and 7 threads and on each Highway target.
#include <hwy/targets.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <set>

#include "graft/page_view.h"
#include "oracle/train.h"
#include "training/against_oracle.h"

namespace graft::test {
namespace {

const std::string kLossguide = "grow_policy=lossguide max_depth=0 ";

// The features on which any tree splits.
std::set<int32_t> Used(const std::vector<Tree>& trees) {
  std::set<int32_t> used;
  for (const Tree& tree : trees) {
    for (int32_t node = 0; node < tree.nodes(); ++node) {
      if (!tree.IsLeaf(node)) used.insert(tree.feature[node]);
    }
  }
  return used;
}

using SameBytes = OracleTest;
GRAFT_ON_EACH_DEVICE(SameBytes);

// Nothing that it calls in this program dispatches, so only the plugin can have made the choice.
TEST(HighwayTargets, ThatATestSetsAreThoseThatThePluginDispatchesTo) {
  const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  std::set<size_t> chosen;
  for (const int64_t target : targets) {
    const OnlyTarget only(target);
    ASSERT_FALSE(hwy::GetChosenTarget().IsInitialized());
    Booster(ToDataset(Grid()), Parse("gradient_width=narrow")).Train({.rounds = 1});
    ASSERT_TRUE(hwy::GetChosenTarget().IsInitialized());
    chosen.insert(hwy::GetChosenTarget().GetIndex());
  }
  EXPECT_EQ(chosen.size(), targets.size());
}

TEST_P(SameBytes, UnderEachGrowthPolicy) {
  const Table table = Mixed();
  Check(table, "");
  Check(table, "max_depth=1", {.least_nodes = 3});
  Check(table, "max_leaves=21", {.least_nodes = 41});
  Check(table, "max_leaves=50 max_depth=0", {.forms = {kCsr}, .least_nodes = 99});
  Check(table, "grow_policy=lossguide max_depth=4");
  Check(table, "grow_policy=lossguide max_depth=5 max_leaves=20", {.least_nodes = 39});
  Check(table, kLossguide + "max_leaves=1", {.least_nodes = 1});
  Check(table, kLossguide + "max_leaves=2", {.least_nodes = 3});
  Check(table, kLossguide + "max_leaves=127", {.forms = {{}, kCsr}, .least_nodes = 253});
}

TEST_P(SameBytes, InTreesOfThousandsOfNodes) {
  const Table table = Generate({.rows = 6000, .kinds = {{.count = 3, .missing = 0.05}}});
  const std::string free = "max_bin=64 max_depth=0 lambda=0 ";
  Check(table, free, {.rounds = 2, .least_nodes = 8193});
  Check(table, free + "subsample=0.5", {.rounds = 1, .least_nodes = 2049});
  Check(table, free + kLossguide + "max_leaves=1100", {.rounds = 1, .least_nodes = 2199});
  Check(Mixed(1500), free + kLossguide, {.forms = {kCsr}, .rounds = 1, .least_nodes = 2049});
}

TEST_P(SameBytes, WhereALevelHasThousandsOfNodes) {
  Table table{std::vector<std::vector<float>>(14), {{}}};
  for (int row = 0; row < 1 << 14; ++row) {
    for (int bit = 0; bit < 14; ++bit) table.features[bit].push_back(row >> bit & 1);
    table.targets[0].push_back(row);
  }
  Check(table, "max_depth=14 lambda=0", {.rounds = 1, .least_nodes = (1 << 15) - 1});
}

TEST_P(SameBytes, WhereGainsTie) {
  Table table = Generate({.rows = 300,
                          .kinds = {{.count = 2, .values = 40, .missing = 0.1},
                                    {.values = 3, .categorical = true},
                                    {.values = 12, .categorical = true}},
                          .classes = 2});
  for (size_t copy = 0; copy < 36; ++copy) {
    table.features.push_back(table.features[copy]);
    table.columns.push_back(table.columns[copy]);
  }
  const std::string exact = kFit + "base_score=0.5 max_depth=0 ";
  Check(table, exact);
  Check(table, exact + kLossguide + "max_leaves=40 colsample_bynode=0.2");
}

TEST_P(SameBytes, WithRowsAndColumnsSampled) {
  const Table table = Mixed();
  for (const char* share : {"subsample=0.4", "colsample_bytree=0.5", "colsample_bylevel=0.5",
                            "colsample_bynode=0.5", "colsample_bytree=0.01 max_depth=8"}) {
    Check(table, share, {.least_nodes = 3});
  }
  Check(table, kSampled + "seed=-7", {.forms = {{}, kCsr}});
  Check(table, kSampled + kLossguide + "max_leaves=40 seed=123456789012");
  Check(Generate({.kinds = {{.count = 70}}}), "colsample_bytree=0.05");
  Check(Grid(), "subsample=0.004", {.rounds = 8, .least_nodes = 1});  // some trees have no rows
}

TEST_P(SameBytes, WithAnyNumberOfColumns) {
  for (const int count : {1, 3, 7, 13, 20, 32, 33, 70}) {
    const Table table = Generate({.kinds = {{.count = count}}});
    EXPECT_THAT(Used(Check(table, "").trees), testing::Contains(count - 1));
  }
}

TEST_P(SameBytes, WithAnyNumberOfBins) {
  const Table table = Generate({.kinds = {{.count = 6},
                                          {.count = 5, .missing = 0.3},
                                          {.values = 256},
                                          {.values = 255, .missing = 0.1},
                                          {.values = 256, .missing = 0.1},
                                          {.zeros = 0.6}}});
  for (const char* bins : {"2", "3", "16", "256", "257", "512"}) {
    Check(table, std::string("max_bin=") + bins);
  }
  Check(table, kSampled + "max_bin=2048");
}

TEST_P(SameBytes, WithTheMostBins) {
  const Table table = Generate({.rows = 70'000, .kinds = {{}, {.missing = 0.02}, {.values = 9}}});
  Check(table, "max_bin=65536 max_depth=4", {.rounds = 1});
}

TEST_P(SameBytes, WithMissingAndExtremeValues) {
  Table table = Generate({.kinds = {{.count = 2, .missing = 0.02},
                                    {.count = 2, .missing = 0.5},
                                    {.missing = 0.99},
                                    {.missing = 1},
                                    {.values = 1, .missing = 0.5},
                                    {.values = 4}}});
  const std::vector<float> extremes{INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 0, -0.0F, FLT_TRUE_MIN};
  for (size_t at = 0; at < 2100; ++at) {
    table.features[0][at] = table.features[7][at] = extremes[at % extremes.size()];
    table.targets[0][at] += static_cast<float>(at % extremes.size());
  }
  Check(table, "max_depth=8", {.forms = {{}, kCsr}});
}

TEST_P(SameBytes, WithCategoriesOneAtATime) {
  const Table table = Generate({.kinds = {{.count = 2, .values = 2, .categorical = true},
                                          {.values = 3, .categorical = true, .missing = 0.2},
                                          {.values = 1, .categorical = true, .missing = 0.5},
                                          {.values = 70, .categorical = true},
                                          {.values = 400, .categorical = true, .missing = 0.1}}});
  EXPECT_EQ(Used(Check(table, "max_cat_to_onehot=1000 max_depth=8").trees).size(), 6U);
}

TEST_P(SameBytes, WithCategoriesByPartition) {
  for (const int values : {4, 31, 32, 33, 64, 65, 255, 256, 300, 2500}) {
    SCOPED_TRACE(testing::Message() << values << " categories");
    const Table table = Generate({.kinds = {{.values = values, .categorical = true},
                                            {.values = values, .categorical = true, .missing = 0.1},
                                            {}}});
    EXPECT_EQ(Used(Check(table, "max_depth=5", {.rounds = 2}).trees).size(), 3U);
  }
}

TEST_P(SameBytes, WithCategoriesUnderEachLimit) {
  const Table table = Generate({.kinds = {{.count = 2, .values = 2, .categorical = true},
                                          {.values = 40, .categorical = true, .missing = 0.1},
                                          {.values = 2100, .categorical = true}}});
  for (const char* limit : {"max_cat_threshold=2", "max_cat_threshold=3", "max_cat_threshold=5000",
                            "max_cat_to_onehot=1", "min_child_weight=4 alpha=1 subsample=0.7"}) {
    Check(table, limit + std::string(" max_depth=4"), {.rounds = 2});
  }
}

TEST_P(SameBytes, WithTheMostCategories) {
  Table table = Generate({.kinds = {{.values = 65'535, .categorical = true, .missing = 0.1}}});
  table.features[0][0] = 65'534;
  Check(table, "max_depth=2", {.rounds = 1});
}

// Its columns have `kind`'s share of missing cells or zeros. Some rows and columns have no other.
Table Sparse(Kind kind, int64_t rows = 3000) {
  const auto with = [&](int count, int values, bool categorical = false) {
    return Kind{count, values, categorical, kind.missing, kind.zeros};
  };
  Table table = Generate({.rows = rows,
                          .kinds = {with(kind.count, 0), with(kind.count, 2), with(3, 3, true),
                                    with(3, 40, true), with(1, 400, true)}});
  const float absent = kind.missing > kind.zeros ? kMissing : 0;
  for (const size_t column : {size_t{0}, size_t{5}, table.features.size() - 2}) {
    std::ranges::fill(table.features[column], absent);
  }
  for (auto& cells : table.features) cells.front() = cells[70] = cells.back() = absent;
  return table;
}

TEST_P(SameBytes, OnSparseDataWhoseAbsentCellsAreMissing) {
  const Table table = Sparse({.count = 60, .missing = 0.95});  // about 9,000 bins
  Check(table, "max_depth=7", {.forms = {kCsr, {}}, .rounds = 2});
  Check(table, kSampled + kLossguide + "max_leaves=30 max_bin=16", {.forms = {kCsr}});
}

TEST_P(SameBytes, OnSparseDataWhoseAbsentCellsAreZero) {
  const Table table = Sparse({.count = 60, .missing = 0.005, .zeros = 0.95});
  Check(table, "absent=zero max_depth=7", {.forms = {kCsrOfNonzeros, {}}, .rounds = 2});
  Check(table, kSampled + "absent=zero max_bin=16", {.forms = {kCsrOfNonzeros}});
}

TEST_P(SameBytes, OnSparseColumnsWithMoreValuesThanBins) {
  for (const std::string bins : {"max_bin=256", "max_bin=1024"}) {
    Check(Sparse({.count = 6, .missing = 0.85}, 9000), bins, {.forms = {kCsr}, .rounds = 2});
    Check(Sparse({.count = 6, .zeros = 0.85}, 9000), bins + " absent=zero",
          {.forms = {kCsrOfNonzeros}, .rounds = 2});
  }
}

TEST_P(SameBytes, OnSparseCategories) {
  const Table table =
      Generate({.kinds = {{.count = 5, .values = 3, .categorical = true, .missing = 0.9},
                          {.count = 5, .values = 50, .categorical = true, .missing = 0.9},
                          {.count = 5, .values = 3, .categorical = true, .zeros = 0.9},
                          {.count = 5, .values = 300, .categorical = true, .zeros = 0.9}}});
  Check(table, "", {.forms = {kCsr, {}}});
  Check(table, "absent=zero", {.forms = {kCsrOfNonzeros}});
}

TEST_P(SameBytes, OnThousandsOfSparseColumns) {
  const Table table = Generate({.rows = 600, .kinds = {{.count = 2500, .missing = 0.98}}});
  Check(table, "max_depth=4", {.forms = {kCsr}, .rounds = 2});
}

TEST_P(SameBytes, OnIndicatorColumns) {
  const Table table = Generate({.kinds = {{}, {.count = 40, .values = 2, .zeros = 0.85}, {}}});
  Check(table, "absent=zero max_depth=8", {.forms = {{}, kCsrOfNonzeros, kCsr}});
}

TEST_P(SameBytes, OnColumnsThatExcludeOneAnother) {
  const Table table = Exclusive();
  Check(table, "max_depth=8", {.forms = {{}, {Layout::kColumnMajor, 3}}, .rounds = 2});
  Check(table, kSampled + kLossguide + "max_leaves=40 max_bin=16", {.rounds = 2});
  Check(table, "max_bin=512 absent=zero", {.rounds = 1});
}

TEST_P(SameBytes, FromEachLayoutAndAnyPages) {
  const Table table = Mixed();
  Check(table, "subsample=0.8",
        {.forms = {{Layout::kColumnMajor},
                   {Layout::kRowMajor, 5},
                   {Layout::kColumnMajor, 3},
                   {Layout::kCsrWithoutMissing, 5}},
         .rounds = 2});
  Check(Sparse({.count = 6, .zeros = 0.85}), "absent=zero",
        {.forms = {{Layout::kCsrWithoutZeros, 4}}, .rounds = 2});
}

TEST_P(SameBytes, WhereNoColumnCanSplit) {
  const Table table = Generate({.kinds = {{.count = 2, .values = 1},
                                          {.missing = 1},
                                          {.values = 1, .categorical = true},
                                          {.values = 5, .categorical = true, .missing = 1}}});
  Check(table, "base_score=9", {.forms = {{}, kCsr}, .least_nodes = 1});
  const Table empty = Generate({.rows = 10, .kinds = {{.missing = 1}}});
  Check(empty, "base_score=9", {.forms = {kCsr}, .least_nodes = 1});
}

TEST_P(SameBytes, OnVeryFewRows) {
  for (const int64_t rows : {1, 2, 31, 33, 257}) {
    Check(Mixed(rows), "base_score=9 lambda=0", {.forms = {{}, kCsr}, .least_nodes = 1});
  }
}

TEST_P(SameBytes, WithWeights) {
  Table table = Generate({.kinds = {{.count = 5, .missing = 0.1}}, .weighted = true});
  Check(table, "");
  for (size_t row = 0; row < table.weights.size(); row += 3) table.weights[row] = 0;
  Check(table, kSampled, {.forms = {{}, {Layout::kCsrWithoutMissing, 3}}});
  for (size_t row = 1; row < table.weights.size(); row += 3) table.weights[row] *= 1e-20F;
  Check(table, kFit);
}

TEST_P(SameBytes, UnderEachPenalty) {
  const Table table = Mixed();
  for (const char* penalty :
       {"alpha=20", "gamma=30", "lambda=100", "max_delta_step=0.4", "min_child_weight=150",
        "min_child_weight=0 lambda=0", "alpha=3 gamma=2 max_delta_step=1 eta=0.9"}) {
    Check(table, penalty, {.rounds = 2});
  }
  Check(table, "min_child_weight=1e6 base_score=9", {.least_nodes = 1});
}

TEST_P(SameBytes, UnderEachObjective) {
  Check(Mixed(5000, 2), "objective=binary:logistic");
  Check(Mixed(5000, 2), "objective=binary:logistic scale_pos_weight=3 base_score=0.2");
  Check(Mixed(5000, 4), "objective=multi:softprob num_class=4", {.rounds = 2});
  Check(Mixed(5000, 3), kSampled + "objective=multi:softmax num_class=3", {.rounds = 2});
  Check(Mixed(5000, 0, 3), kSampled, {.rounds = 2});
  Check(Mixed(5000, 2, 2), "objective=binary:logistic", {.rounds = 2});
}

TEST_P(SameBytes, OnceTheGradientsHaveVanished) {
  Table table = Grid();
  for (float& label : table.targets[0]) label = label > 3 ? 1 : 0;
  Check(table, kFit, {.rounds = 12});
  Check(table, kFit + "objective=binary:logistic eta=4", {.rounds = 30});
}

TEST_P(SameBytes, OnEitherSideOfTheRowsThatNarrowSumsNeed) {
  EXPECT_THAT(Check(Mixed(4095), "gradient_width=auto").wide, testing::Each(true));
  EXPECT_THAT(Check(Mixed(4096), "gradient_width=auto").wide, testing::Each(false));
}

TEST_P(SameBytes, InARunThatChangesWidth) {
  // The first tree fits the label of 1e7 exactly. No tree can tell the next two rows apart, so
  // their gradients stay large enough for narrow sums to change the later trees.
  Table table = Generate({});
  for (std::vector<float>& cells : table.features) cells[2] = cells[1];
  table.features.emplace_back(table.rows())[0] = 1;
  table.columns.emplace_back();
  std::ranges::copy(std::vector{1e7F, 100.0F, -100.0F}, table.targets[0].begin());
  const std::string settings = kFit + "max_depth=8 base_score=0 ";
  const oracle::Result plain = Check(table, settings + "gradient_width=auto");
  EXPECT_THAT(plain.wide, testing::ElementsAre(true, false, false));
  EXPECT_FALSE(Train(table, settings + "gradient_width=wide", 3).trees == plain.trees);
  EXPECT_FALSE(Train(table, settings + "gradient_width=narrow", 3).trees == plain.trees);
}

TEST_P(SameBytes, WhereAMinorityOfLightRowsNeedsWideSums) {
  Table table = Generate({.rows = 6400});
  for (const int light : {100, 101}) {
    table.weights.assign(table.rows(), 1e4);
    std::fill_n(table.weights.begin(), light, 1);
    EXPECT_THAT(Check(table, "gradient_width=auto").wide, testing::Each(light > 100));
  }
}

TEST_P(SameBytes, OnTensOfThousandsOfRows) {
  const Table table = Mixed(70'001);
  Check(table, "max_depth=7", {.rounds = 1});
  Check(table, kSampled + kLossguide + "max_leaves=40", {.forms = {kCsr}, .rounds = 1});
}

TEST_P(SameBytes, WhereTheCutsComeFromASample) {
  Table table =
      Generate({.rows = 400'000, .kinds = {{}, {.missing = 0.9}, {.zeros = 0.9}, {.values = 100}}});
  table.features[3][12'345] = 1000;  // a rare value has a bin, whether or not it is in the sample
  Check(table, "absent=zero gradient_width=auto max_depth=5",
        {.forms = {{}, {Layout::kCsrWithoutZeros, 3}}, .rounds = 1});
}

// Gradients of both signs, and Hessians, are the largest that 16 bits hold. The other bins, and the
// smaller child, also have too many rows for a 32-bit sum.
TEST_P(SameBytes, WithAMillionRowsInOneBin) {
  constexpr int kRows = 1'200'000;
  Table table{std::vector<std::vector<float>>(8), {{}, {}}};
  table.weights.assign(kRows, std::nextafter(2.0F, 0.0F));
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < 8; ++column) {
      table.features[column].push_back(row % (7 + column) == 0 ? 1 : 0);
    }
    table.targets[0].push_back(row % 7 == 0 && row % 8 != 0 ? 1 : -1);
    table.targets[1].push_back(-table.targets[0].back());
  }
  const std::string settings = "gradient_width=narrow base_score=0 max_depth=2 absent=zero";
  Check(table, settings, {.forms = {kCsrOfNonzeros}, .rounds = 1, .least_nodes = 5});
  table.features.resize(2);  // too few to be stored sparse
  Check(table, settings, {.rounds = 1, .least_nodes = 5});
}

}  // namespace
}  // namespace graft::test
