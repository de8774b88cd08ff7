// The CPU's partition from within, and each device's by the trees that it leads to.
#include "cpu/row_partition.h"

#include <hwy/targets.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <optional>

#include "graft/page_view.h"
#include "graft/runtime.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class CpuPartition : public testing::Test {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  void Start(int64_t rows, tree::Subset sample = {}) {
    partition_.emplace(runtime_.context(), std::vector<int64_t>{0, rows}).Reset(sample);
  }

  void Divide(const std::vector<cpu::Division>& divisions,
              const std::function<bool(int64_t row)>& goes_left) {
    partition_->Divide(0, divisions,
                       [&](int64_t, const cpu::StripRows& rows, int, const auto& divide) {
                         divide([&](uint16_t offset) { return goes_left(rows.base + offset); });
                       });
  }

  std::vector<int64_t> Rows(int32_t node, bool only_sampled = false) const {
    std::vector<int64_t> rows;
    for (int64_t strip = 0; strip < partition_->strips(); ++strip) {
      const auto [base, offsets] =
          only_sampled ? partition_->SampledRows(node, strip) : partition_->Rows(node, strip);
      for (const uint16_t offset : offsets) rows.push_back(base + offset);
    }
    return rows;
  }

  Runtime runtime_{"cpu", {.threads = 3}};
  std::optional<cpu::RowPartition> partition_;
};

TEST_F(CpuPartition, KeepsTheOrderOfEachNodesRows) {
  Start(10);
  Divide({{0, 1}}, [](int64_t row) { return row % 2 == 1; });
  EXPECT_THAT(Rows(2), ElementsAre(0, 2, 4, 6, 8));
  Divide({{2, 3}}, [](int64_t row) { return row > 4; });
  EXPECT_THAT(Rows(1), ElementsAre(1, 3, 5, 7, 9));
  EXPECT_THAT(Rows(3), ElementsAre(6, 8));
  EXPECT_THAT(Rows(4), ElementsAre(0, 2, 4));
}

TEST_F(CpuPartition, DividesAnyNumberOfRowsWithEachInstructionSet) {
  const auto goes_left = [](int64_t row) { return row * row % 7 < 2; };
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::vector<int64_t> sides[2];
    for (int64_t last = 0; last < 70; ++last) {
      sides[goes_left(last) ? 0 : 1].push_back(last);
      Start(last + 1);
      Divide({{0, 1}}, goes_left);
      EXPECT_EQ(Rows(1), sides[0]) << hwy::TargetName(target);
      EXPECT_EQ(Rows(2), sides[1]) << hwy::TargetName(target);
    }
  }
}

TEST_F(CpuPartition, SendsAllRowsToOneSide) {
  Start(3);
  Divide({{0, 1}}, [](int64_t) { return true; });
  EXPECT_THAT(Rows(2), IsEmpty());
  Divide({{1, 3}, {2, 5}}, [](int64_t) { return false; });
  EXPECT_THAT(Rows(4), ElementsAre(0, 1, 2));
  for (const int32_t node : {3, 5, 6}) EXPECT_THAT(Rows(node), IsEmpty());
}

TEST_F(CpuPartition, GivesEveryRowItsLeafSampledOrNot) {
  constexpr int64_t kRows = 2 * cpu::kStripRows + 100;
  const auto sample = tree::Subset::WithChance(7, 0.3);
  Start(kRows, sample);
  Divide({{0, 1}}, [](int64_t row) { return row % 4 < 2; });
  Divide({{1, 3}, {2, 5}}, [](int64_t row) { return row % 2 == 0; });
  for (int32_t leaf = 3; leaf < 7; ++leaf) {
    std::vector<int64_t> expected;
    for (int64_t row = leaf - 3; row < kRows; row += 4) expected.push_back(row);
    std::vector<int64_t> rows = Rows(leaf);
    std::ranges::sort(rows);
    EXPECT_EQ(rows, expected);
    std::erase_if(expected, [&](int64_t row) { return !sample.Has(row); });
    EXPECT_EQ(Rows(leaf, true), expected);
    EXPECT_EQ(partition_->CountSampled(leaf, 0), std::ssize(expected));
  }
}

TEST_F(CpuPartition, PutsEachRowInOneChildEvenIfTheRuleChangesItsMind) {
  Start(10);
  int calls = 0;
  Divide({{0, 1}}, [&](int64_t) { return ++calls % 3 == 0; });
  std::vector<int64_t> rows = Rows(1);
  std::ranges::copy(Rows(2), std::back_inserter(rows));
  EXPECT_THAT(rows, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
}

using Partition = TrainingTest;
GRAFT_ON_EACH_DEVICE(Partition);

// With the trees' values replaced by their nodes' numbers, a prediction is a row's leaf.
TEST_P(Partition, GivesEachLeafExactlyTheRowsThatAWalkBringsThere) {
  const Table table = Generate({.rows = 40'000,
                                .kinds = {{.count = 2, .missing = 0.2},
                                          {.values = 30, .categorical = true, .missing = 0.2}}});
  Model model = Train(table, kFit + "base_score=0 max_depth=7");
  const Tree tree = model.trees[0];
  ASSERT_GT(tree.nodes(), 200);
  std::iota(model.trees[0].values.begin(), model.trees[0].values.end(), 0.0F);
  const std::vector<float> leaves = Predict(model, table);

  std::vector<double> rows(tree.nodes());
  std::vector<double> sums(tree.nodes());
  for (size_t row = 0; row < leaves.size(); ++row) {
    rows[static_cast<size_t>(leaves[row])] += 1;
    sums[static_cast<size_t>(leaves[row])] += table.targets[0][row];
  }
  for (int32_t node = 0; node < tree.nodes(); ++node) {
    if (!tree.IsLeaf(node)) continue;
    EXPECT_EQ(tree.cover[node], rows[node]);
    EXPECT_NEAR(tree.values[node], sums[node] / rows[node], 1e-5);
  }
}

// Each row has a category of its own, so those left out have ones that the split never saw.
TEST_P(Partition, GivesALeafToRowsThatTheSearchNeverSaw) {
  Table table{{std::vector<float>(60)}, {{}}, {}, {{.categorical = true}}};
  std::iota(table.features[0].begin(), table.features[0].end(), 0.0F);
  for (int row = 0; row < 60; ++row) table.targets[0].push_back(row % 2 == 0 ? 2 : 8);
  table.features[0][59] = kMissing;
  Booster booster(ToDataset(table), On(kFit + "base_score=0 subsample=0.3"));
  const Model model = booster.Train({.rounds = 1});
  EXPECT_LT(model.trees[0].cover[0], 30);
  EXPECT_THAT(booster.Margins(), testing::Each(testing::AnyOf(2, 8)));
  EXPECT_EQ(booster.Margins(), Predict(model, table));
}

}  // namespace
}  // namespace graft::test
