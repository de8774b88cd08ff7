// The binary form: what it keeps, and how it is written and read.
#include "graft/binary.h"

#include <unistd.h>

#include <fstream>
#include <stdexcept>

#include "graft/arrays.h"
#include "graft/page_view.h"
#include "paged/support.h"
#include "support/errors.h"
#include "support/file_size_limit.h"
#include "support/files.h"
#include "support/sanitizers.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

const std::vector<Paging> kEveryPaging{
    {}, {.page_bytes = 1}, {.page_bytes = 5000}, {.memory_limit = 1 << 30}};

class Binary : public testing::Test {
 protected:
  Dataset Open(Paging paging = {}) const {
    return Dataset::Read({.path = path_, .paging = std::move(paging)});
  }
  int64_t FileCount() const { return std::distance(fs::directory_iterator(folder_.path()), {}); }

  TempDirectory folder_;
  fs::path path_ = folder_.path() / "données.graft";
};

TEST_F(Binary, KeepsEverythingInEachLayoutAndAtEachSizeOfPage) {
  for (const Form& form : kEveryForm) {
    const Dataset data = WithEverything(2000, form);
    Save(data, path_);
    for (const Paging& paging : kEveryPaging) {
      const Dataset loaded = Open(paging);
      EXPECT_TRUE(SameData(loaded, data));
      EXPECT_EQ(loaded.Info().entries, data.Info().entries);
      EXPECT_EQ(loaded.Info().streamed, paging.on());
    }
  }
}

TEST_F(Binary, KeepsTypesAsTheyWereSpelledBesideTheHostsNotes) {
  const Floats cells{1, 2, 0, 1, 3};
  const std::vector<std::string> types{"int", "q", "i", "c", "float"};
  const Notes notes{{"made by", "hand"}};
  Save(With(Dataset::Dense(Of(cells, 5)), {{"feature_type", types}}), path_, {}, {}, notes);
  for (const Paging& paging : kEveryPaging) {
    EXPECT_EQ(StringsOf(Open(paging), "feature_type"), types);
    EXPECT_EQ(NotesOf(Open(paging)), notes);
  }
}

TEST_F(Binary, KeepsMatricesWithNoRowsNoColumnsOrNoEntries) {
  const Floats labels{1, 2};
  const std::vector<int64_t> offsets{0, 0, 0};
  for (const Dataset& data : {Dataset::Dense({labels.data(), 0, 2}, {}, {{"a"}, {"b", true}}),
                              Dataset::Dense({labels.data(), 2, 0}, {.labels = Of(labels)}),
                              Dataset::Csr(offsets, {}, {}, 5, {.labels = Of(labels)})}) {
    Save(data, path_);
    for (const Paging& paging : kEveryPaging) EXPECT_TRUE(SameData(Open(paging), data));
  }
}

TEST_F(Binary, HasTheSameBytesFromDenseDataOfAnyStridesAndPages) {
  Save(WithEverything(3000), path_);
  const std::string bytes = ReadFile(path_);
  Save(WithEverything(3000, {Layout::kColumnMajor, 5}), path_);
  EXPECT_TRUE(ReadFile(path_) == bytes);
  Save(Open({.page_bytes = 999}), path_);
  EXPECT_TRUE(ReadFile(path_) == bytes);
  EXPECT_EQ(Open().Info().pages, 1);
}

TEST_F(Binary, IsMappedAndOutlivesItsReplacement) {
  const Dataset data = WithEverything(100);
  Save(data, path_);
  const Dataset loaded = Open();
  const auto address = reinterpret_cast<uintptr_t>(loaded.matrix()->ReadPage(0).values.data);
  std::ifstream maps("/proc/self/maps");
  std::string line;
  while (std::getline(maps, line) && !line.ends_with(path_.filename().string())) continue;
  EXPECT_EQ(address - std::stoull(line, nullptr, 16), 64);
  Save(WithEverything(7), path_);
  EXPECT_TRUE(SameData(loaded, data));
}

int64_t ResidentBytes() {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

TEST_F(Binary, IsWrittenAndReadWithinItsShareOfAMemoryLimit) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer's own memory is resident too";
  constexpr int64_t kLimit = 64 << 20;
  const Floats block(1 << 18, 1);
  const Dataset data = Scripted([&](int, int batch) {
    return batch < 64 ? std::optional(Dataset::Dense(Of(block, 64))) : std::nullopt;
  });
  Save(Dataset::Dense(Of(block, 64)), path_);
  Features(Open({.memory_limit = kLimit}));  // The code and the threads are now resident.
  const int64_t before = ResidentBytes();
  Save(data, path_);
  const Dataset loaded = Open({.memory_limit = kLimit});
  int64_t peak = 0;
  double sum = 0;
  for (int64_t index = 0; index < loaded.Info().pages; ++index) {
    for (const float cell : Items<float>(loaded.matrix()->ReadPage(index).values)) sum += cell;
    peak = std::max(peak, ResidentBytes());
  }
  EXPECT_EQ(sum, kLimit / sizeof(float));
  EXPECT_LT(peak - before, kLimit / 8);
}

TEST_F(Binary, LeavesTheOldFileAndNothingElseWhenTheDiskIsFullOrTheSourceFails) {
  folder_.Write(path_.filename(), "old");
  const Dataset data = WithEverything(9000);
  for (const rlim_t room : {100, 500'000}) {
    const auto save = [&] {
      const FileSizeLimit limit(room);
      Save(data, path_);
    };
    EXPECT_THAT(save, FailsWith(path_.string(), "cannot save the matrix", "File too large"));
  }
  const Dataset failing = Scripted([&](int pass, int batch) {
    if (pass > 0 && batch == 1) throw std::runtime_error("the server hung up");
    return batch < 2 ? std::optional(data) : std::nullopt;
  });
  EXPECT_THAT([&] { Save(failing, path_); }, FailsWith(path_.string(), "the server hung up"));
  EXPECT_EQ(ReadFile(path_), "old");
  EXPECT_EQ(FileCount(), 1);
  EXPECT_THAT([&] { Save(data, folder_.path() / "no" / "a.graft"); }, FailsWith("No such file"));
}

TEST_F(Binary, AcceptsTheRolesThatItsColumnsHadAndRefusesOthers) {
  const std::string csv = folder_.Write("a.csv", "x,tree,y\n1,oak,no\n2,elm,yes\n");
  const Dataset text = Dataset::Read({.path = csv, .uses = {{"y", Role::kLabel}}});
  Save(text, path_);
  const auto reading = [&](const ColumnUse& use, Role others = Role::kFeature) {
    return
        [=, this] { return Dataset::Read({.path = path_, .uses = {use}, .other_role = others}); };
  };
  for (const ColumnUse& use : std::vector<ColumnUse>{{"y", Role::kLabel},
                                                     {"tree", Role::kCategory},
                                                     {"w", Role::kWeight, true},
                                                     {"id", Role::kIgnored}}) {
    EXPECT_TRUE(SameData(reading(use)(), text)) << use.name;
  }
  EXPECT_NO_THROW(reading({"x", Role::kIgnored}, Role::kIgnored)());
  for (const Role role : {Role::kLabel, Role::kIgnored, Role::kCategory}) {
    EXPECT_THAT(reading({"x", role}), FailsWith("\"x\" is a feature, of numbers", "convert"));
  }
  EXPECT_THAT(reading({"tree", Role::kNumber}), FailsWith("of categories"));
  EXPECT_THAT(reading({"w", Role::kWeight}), FailsWith("no weights", "\"w\""));
  EXPECT_THAT(reading({"z", Role::kNumber}), FailsWith("no feature is named \"z\""));
}

// The file must never be changed: it stands for all those that users have.
TEST(BinaryOfVersionOne, StillOpens) {
  const Dataset data = Dataset::Read({.path = GRAFT_VERSION_ONE_FILE});
  const MatrixInfo& info = data.Info();
  const float gap = kMissing;
  EXPECT_TRUE(SameBits(Features(data), {1.5, 1, gap, -2, 0, 7, gap, gap, gap, 0, gap, 3}));
  EXPECT_EQ(info.entries, 8);
  EXPECT_THAT(info.columns, ElementsAre(Column{"größe"}, Column{"tree", true, {"elm", "oak"}},
                                        Column{"code", true}));
  EXPECT_THAT(info.classes, ElementsAre("no", "yes"));
  EXPECT_THAT(Items(info.labels), ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(Items(info.weights), ElementsAre(2, 2, 0.5, 0.5));
  EXPECT_THAT(Items(info.base_margins), ElementsAre(1, -1, 2, -2, 3, -3, 4, -4));
  EXPECT_THAT(Items(info.label_bounds), ElementsAre(0, 1, 1, 2, 2, INFINITY, 3, 3));
  EXPECT_THAT(Items(info.queries), ElementsAre(-1, -1, int64_t{1} << 40, int64_t{1} << 40));
  EXPECT_THAT(Items(info.feature_weights), ElementsAre(1, 0, 3));
}

TEST_F(Binary, OfVersionOneIsWhatIsWritten) {
  Save(Dataset::Read({.path = GRAFT_VERSION_ONE_FILE}), path_);
  EXPECT_TRUE(ReadFile(path_) == ReadFile(GRAFT_VERSION_ONE_FILE));
}

using BinaryTraining = OnDeviceTest;
GRAFT_ON_EACH_DEVICE(BinaryTraining);

TEST_P(BinaryTraining, GivesTheArraysModelFromHostDeviceOrAnIteratorAtAnySizeOfPage) {
  const TempDirectory folder;
  const fs::path path = folder.path() / "train.graft";
  const Table table = Mixed(2000);
  const Model whole = Train(table, "subsample=0.8", 3);
  for (const Dataset& data : {ToDataset(table), Moved(ToDataset(table, {Layout::kColumnMajor})),
                              Moved(ToDataset(table, {Layout::kCsrWithoutMissing, 2})),
                              InBatches(table, {300, 301, 1000, 1500}, kEveryForm)}) {
    Save(data, path, device());
    for (const Paging& paging : {Paging(), Paging{.page_bytes = 20'000}}) {
      const Dataset loaded = Dataset::Read({.path = path, .paging = paging});
      EXPECT_TRUE(SameFile(Train(loaded, "subsample=0.8", 3), whole));
      EXPECT_TRUE(SameBits(Scorer(whole, On(""), host_).Predict(loaded), Predict(whole, table)));
    }
  }
}

TEST_P(BinaryTraining, KeepsAbsentEntriesApartFromMissingOnes) {
  const TempDirectory folder;
  const Table table = Generate({.rows = 900, .kinds = {{3, 0, false, 0.2, 0.5}}});
  Save(InBatches(table, {400}, {{Layout::kCsrWithoutZeros}, {}}), folder.path() / "a.graft");
  EXPECT_TRUE(SameFile(Train(Dataset::Read({.path = folder.path() / "a.graft"}), "absent=zero"),
                       Train(table, "absent=zero")));
}

}  // namespace
}  // namespace graft::test
