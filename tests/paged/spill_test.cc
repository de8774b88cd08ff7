// Raw pages in the cache.
#include <fstream>
#include <future>
#include <stdexcept>

#include "paged/support.h"
#include "support/errors.h"
#include "support/file_size_limit.h"
#include "support/files.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
 protected:
  void TearDown() override { EXPECT_TRUE(HoldsNothing(folder_)); }

  Dataset Spilled(const Dataset& data, int64_t page_bytes = 10'000) const {
    return Spill(data.Paged({.cache = folder_.path(), .page_bytes = page_bytes}));
  }

  TempDirectory folder_;
};

TEST_F(Cache, GivesBackEverythingInPagesOfTheSizeAskedFor) {
  for (const Form& form : kEveryForm) {
    const Dataset data = WithEverything(1000, form);
    for (const int64_t bytes : {1, 10'000, 1 << 30}) {
      const Dataset spilled = Spilled(data, bytes);
      EXPECT_TRUE(SameData(spilled, data));
      EXPECT_TRUE(spilled.Info().streamed);
      for (int64_t index = spilled.Info().pages - 1; index >= 0; --index) {
        const Page page = spilled.matrix()->ReadPage(index);
        const int64_t held = 4 * page.values.shape[0] * page.values.shape[1];
        EXPECT_TRUE(page.rows == 1 || held + 4 * page.indices.shape[0] <= bytes);
      }
    }
    EXPECT_LE(Spilled(data).Info().pages, 12);
  }
}

TEST_F(Cache, MergesTheBatchesCategoriesAsIfTheyWereReadAgain) {
  const Floats codes{0, 1, 1};
  const auto batch = [&](std::vector<std::string> names) {
    return Dataset::Dense(Of(codes), {}, {{"tree", true, std::move(names)}});
  };
  const std::vector parts{batch({"oak", "elm"}), batch({"oak", "elm"}), batch({"yew", "ash"})};
  Script script([&](int, int at) { return at < 3 ? std::optional(parts[at]) : std::nullopt; });
  const Dataset spilled = Spill(script, {.cache = folder_.path()});
  EXPECT_THAT(Features(spilled), testing::ElementsAre(2, 1, 1, 2, 1, 1, 3, 0, 0));
  EXPECT_TRUE(SameData(spilled, Listed(parts)));
}

TEST_F(Cache, ThatIsAlteredOrCutShortIsRefused) {
  const Dataset data = Spilled(ToDataset(Mixed(3000)));
  const std::vector<fs::path> files = OpenIn(folder_);
  ASSERT_EQ(files.size(), 1);
  std::fstream(files[0]).seekp(100'000) << "altered";
  EXPECT_THAT([&] { Booster(data, {}); }, FailsWith(folder_.path().string(), "was altered"));
  fs::resize_file(files[0], 50'000);
  EXPECT_THAT([&] { Booster(data, {}); }, FailsWith(folder_.path().string(), "was cut short"));
}

TEST_F(Cache, OnAFullDiskOrInAnAbsentFolderSaysSo) {
  const Dataset data = ToDataset(Mixed(3000));
  const auto spill = [&] {
    const FileSizeLimit limit(50'000);
    Spilled(data);
  };
  EXPECT_THAT(spill, FailsWith("cannot write to the cache in " + folder_.path().string(),
                               "File too large", "make room"));
  EXPECT_THAT([&] { Spill(data.Paged({.cache = folder_.path() / "absent" / "cache"})); },
              FailsWith("cannot make a cache in", "absent", "No such file"));
}

TEST_F(Cache, GoesWhenItsIteratorFails) {
  Script script([](int, int batch) -> std::optional<Dataset> {
    if (batch == 2) throw std::runtime_error("the server hung up");
    return ToDataset(Grid());
  });
  EXPECT_THAT([&] { Spill(script, {.cache = folder_.path()}); },
              FailsWith("iterator failed at batch 2", "the server hung up"));
}

TEST_F(Cache, CanBeSharedByTwoRunsWithOnePrefix) {
  const auto train = [&](int64_t rows) {
    const Paging paging{.cache = folder_.path() / "cache", .page_bytes = 10'000};
    return Booster(Spill(ToDataset(Mixed(rows)).Paged(paging)), {}).Train({.rounds = 5});
  };
  const Dataset held = Spill(ToDataset(Grid()).Paged({.cache = folder_.path() / "cache"}));
  std::future<Model> other = std::async(std::launch::async, train, 3000);
  EXPECT_TRUE(SameFile(train(2000), Booster(ToDataset(Mixed(2000)), {}).Train({.rounds = 5})));
  EXPECT_TRUE(SameFile(other.get(), Booster(ToDataset(Mixed(3000)), {}).Train({.rounds = 5})));
  EXPECT_TRUE(SameData(held, ToDataset(Grid())));
}

using Spilling = OnDeviceTest;
GRAFT_ON_EACH_DEVICE(Spilling);

TEST_P(Spilling, TrainsOnAnIteratorThatRunsOnlyOnce) {
  const Table table = Mixed(2000);
  Script script([&](int pass, int64_t batch) -> std::optional<Dataset> {
    if (pass > 0) throw std::runtime_error("it cannot go back");
    if (batch == 4) return std::nullopt;
    return Moved(ToDataset(Slice(table, 500 * batch, 500 * (batch + 1)), kEveryForm[batch]));
  });
  EXPECT_TRUE(
      SameFile(Train(Spill(script, {.page_bytes = 9000}, device()), "", 3), Train(table, "", 3)));
}

}  // namespace
}  // namespace graft::test
