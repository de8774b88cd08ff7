// Bins that go to disk give the model of bins in memory, whatever the size of a page.
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "graft/page_view.h"
#include "support/errors.h"
#include "support/files.h"
#include "training/training.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMebibyte = 1 << 20;

class PagedBins : public TrainingTest {
 protected:
  Dataset Paged(const Dataset& data, int64_t page_bytes, int64_t memory_limit = 0) const {
    return data.Paged({cache_.path().string(), memory_limit, page_bytes});
  }

  void Check(const Table& table, const std::string& settings, Form form = {},
             const std::vector<int64_t>& sizes = {2'000, 30'000, kMebibyte}) {
    SCOPED_TRACE(settings);
    const Dataset data = ToDataset(table, form);
    Booster in_memory(data, On(settings), host_);
    const Model expected = in_memory.Train({.rounds = 3});
    EXPECT_GE(expected.trees.back().nodes(), 7);
    for (const int64_t page_bytes : sizes) {
      SCOPED_TRACE(testing::Message() << "pages of " << page_bytes << " bytes");
      Booster paged(Paged(data, page_bytes), On(settings), host_);
      ASSERT_FALSE(CacheFiles().empty());
      EXPECT_TRUE(SameFile(paged.Train({.rounds = 3}), expected));
      EXPECT_TRUE(SameBits(paged.Margins(), in_memory.Margins()));
    }
  }

  // The cache's files have no names, so these are the descriptors that the process has on them.
  std::vector<int> CacheFiles() const {
    std::vector<int> descriptors;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
      std::error_code gone;
      if (fs::read_symlink(entry, gone).parent_path() != fs::canonical(cache_.path())) continue;
      descriptors.push_back(std::stoi(entry.path().filename()));
    }
    return descriptors;
  }

  TempDirectory cache_;
};
GRAFT_ON_EACH_DEVICE(PagedBins);

TEST_P(PagedBins, GiveTheSameModelWithBinsOfTwoBytes) { Check(Mixed(), "max_bin=300"); }

TEST_P(PagedBins, GiveTheSameModelWithNarrowSums) { Check(Mixed(), "gradient_width=narrow"); }

TEST_P(PagedBins, GiveTheSameModelWhenTheBestGoesFirst) {
  Check(Mixed(), "grow_policy=lossguide max_depth=0 max_leaves=20");
}

TEST_P(PagedBins, GiveTheSameModelWithRowsAndColumnsSampled) {
  Check(Mixed(), "subsample=0.5 colsample_bynode=0.7");
  Check(Mixed(), "subsample=0.3 sampling_method=gradient_based");
}

TEST_P(PagedBins, GiveTheSameModelUnderApprox) { Check(Mixed(), "tree_method=approx"); }

TEST_P(PagedBins, GiveTheSameModelWithDropout) { Check(Mixed(), "rate_drop=0.5 one_drop=true"); }

TEST_P(PagedBins, GiveTheSameModelWhereLeavesAreRefitted) {
  Check(Mixed(), "objective=reg:absoluteerror");
  if (device() == "cpu") Check(Mixed(), "updater=hist,prune,refresh");
}

TEST_P(PagedBins, GiveTheSameModelForSeveralClasses) {
  Check(Mixed(5000, 3), "objective=multi:softprob num_class=3");
}

TEST_P(PagedBins, GiveTheSameModelWithVectorLeaves) {
  Check(Mixed(5000, 0, 3), "multi_strategy=multi_output_tree");
}

TEST_P(PagedBins, GiveTheSameSymmetricTrees) {
  Check(Mixed(), "grow_policy=symmetric", {}, {30'000});
}

TEST_P(PagedBins, GiveTheSameModelFromSparseData) {
  const Table table = Generate({.kinds = {{.count = 2}, {.count = 40, .missing = 0.9}}});
  Check(table, "", {Layout::kCsrWithoutMissing, 3});
  Check(table, "tree_method=approx", {Layout::kCsrWithoutMissing});
  Check(Generate({.kinds = {{.count = 40, .zeros = 0.9}}}), "absent=zero",
        {Layout::kCsrWithoutZeros});
}

TEST_P(PagedBins, GiveTheSameModelWhereColumnsShareASlot) {
  Check(Exclusive(), "", {}, {30'000});
  Check(Exclusive(), "tree_method=approx", {}, {30'000});
  Check(Exclusive(2000, 2), "multi_strategy=multi_output_tree", {}, {30'000});
}

// As lists they would take 10 bytes, and in a tile with a slot each, 32.
TEST_P(PagedBins, OfAOneHotCodeTakeOneWordARow) {
  constexpr int64_t kRows = 20'000;
  const Table table =
      Generate({.rows = kRows, .kinds = {{.count = 20, .values = 2, .exclusive = true}}});
  const Booster booster(Paged(ToDataset(table), 20'000), On(""), host_);
  EXPECT_THAT(lseek(CacheFiles().at(0), 0, SEEK_END),
              testing::AllOf(testing::Ge(8 * kRows), testing::Lt(9 * kRows)));
}

TEST_P(PagedBins, EndEarlyWhereTheEntriesCrowdIntoAFewRows) {
  Table table = Generate({.rows = 3000, .kinds = {{.count = 30}}});
  for (std::vector<float>& feature : table.features) {
    std::fill(feature.begin(), feature.begin() + 2000, kMissing);
    std::fill(feature.begin() + 2300, feature.end(), kMissing);
  }
  Check(table, "", {Layout::kCsrWithoutMissing});
}

TEST_P(PagedBins, MayHoldOneRowEach) { Check(Mixed(150), "max_depth=3", {}, {1}); }

TEST_P(PagedBins, MayBeLongerThanAStripOfTheCpusPartition) {
  Check(Generate({.rows = 90'000, .kinds = {{.count = 4}}}), "subsample=0.8", {}, {160'000});
}

TEST_P(PagedBins, AreReadAgainWhenTheLimitKeepsOnlySomeInMemory) {
  const Dataset data = ToDataset(Generate({.rows = 100'000, .kinds = {{.count = 96}}}));
  const std::string settings = "max_bin=32 max_depth=4";
  EXPECT_TRUE(
      SameFile(Train(Paged(data, 0, 16 * kMebibyte), settings, 2), Train(data, settings, 2)));
}

TEST_P(PagedBins, ServeSomeRowsOfTheData) {
  const Dataset data = ToDataset(Mixed(), {Layout::kCsrWithoutMissing});
  std::vector<int64_t> rows;
  for (int64_t row = 700; row < 4000; row += 1 + row % 3) rows.push_back(row);
  EXPECT_TRUE(SameFile(Train(Paged(data, 5'000).Part(rows), "", 3), Train(data.Part(rows), "", 3)));
}

TEST_P(PagedBins, OfTwoRunsShareAFolderAndLeaveNothingInIt) {
  const Table tables[] = {Mixed(3000), Mixed(4000)};
  {
    Booster first(Paged(ToDataset(tables[0]), 9'000), On(""), host_);
    Booster second(Paged(ToDataset(tables[1]), 9'000), On(""), host_);
    EXPECT_EQ(CacheFiles().size(), 2U);
    EXPECT_TRUE(SameFile(first.Train({.rounds = 2}), Train(tables[0], "", 2)));
    EXPECT_TRUE(SameFile(second.Train({.rounds = 2}), Train(tables[1], "", 2)));
  }
  EXPECT_TRUE(CacheFiles().empty());
  EXPECT_TRUE(fs::is_empty(cache_.path()));
}

TEST_P(PagedBins, ThatWereAlteredOrCutShortAreAnError) {
  const std::function<void(int)> damages[] = {
      [](int file) { ASSERT_EQ(pwrite(file, "\xff\xfe\xfd", 3, 20'001), 3); },
      [](int file) { ASSERT_EQ(ftruncate(file, 30'000), 0); }};
  for (const auto& damage : damages) {
    Booster booster(Paged(ToDataset(Mixed()), 9'000), On(""), host_);
    damage(CacheFiles().at(0));
    EXPECT_THAT([&] { booster.Train({.rounds = 1}); }, FailsWith("cache", cache_.path().string()));
  }
}

TEST_P(PagedBins, NeedALimitThatLeavesRoomToWork) {
  const Dataset data = ToDataset(Mixed());
  EXPECT_THAT([&] { Train(Paged(data, 0, kMebibyte), ""); },
              FailsWith("memory limit is too small", "at least 16 MiB"));
  EXPECT_TRUE(CacheFiles().empty());
}

TEST(PagedBinsOnTheCpu, NameTheLimitThatTheRowsNeedAndWorkInIt) {
  const Dataset data = ToDataset(Generate({.rows = 400'000, .kinds = {{}}}));
  const auto train = [&](int64_t mebibytes) {
    return Booster(data.Paged({.memory_limit = mebibytes * kMebibyte}), {}).Train({.rounds = 1});
  };
  EXPECT_THAT([&] { train(16); }, FailsWith("400000 rows", "at least 43 MiB"));
  EXPECT_TRUE(SameFile(train(43), Booster(data, {}).Train({.rounds = 1})));
}

class LimitOnHistograms : public testing::Test {
 protected:
  Model Train(const std::string& settings, int64_t mebibytes) const {
    return Booster(data_.Paged({.memory_limit = mebibytes * kMebibyte}), Parse(settings))
        .Train({.rounds = 1});
  }

  // 16 MiB leave room for 17 of its histograms.
  Dataset data_ = ToDataset(Generate({.rows = 20'000, .kinds = {{.count = 60}}}));
};

TEST_F(LimitOnHistograms, MakesALevelGrowInBatches) {
  const Model expected = Train("max_depth=9", 0);
  ASSERT_GT(expected.trees[0].nodes(), 300);
  EXPECT_TRUE(SameFile(Train("max_depth=9", 16), expected));
}

TEST_F(LimitOnHistograms, MustHoldOneALeafWhenTheBestGoesFirst) {
  const std::string settings = "grow_policy=lossguide max_depth=0 max_leaves=100";
  EXPECT_THAT([&] { Train(settings, 16); }, FailsWith("histograms", "at least 94 MiB"));
  EXPECT_TRUE(SameFile(Train(settings, 94), Train(settings, 0)));
}

TEST_F(LimitOnHistograms, MustHoldALevelOfASymmetricTree) {
  const std::string settings = "grow_policy=symmetric max_depth=7";
  EXPECT_THAT([&] { Train(settings, 16); }, FailsWith("histograms", "at least 61 MiB"));
  EXPECT_TRUE(SameFile(Train(settings, 61), Train(settings, 0)));
}

}  // namespace
}  // namespace graft::test
