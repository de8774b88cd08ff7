// Binary files that are not as they were written.
#include <sys/stat.h>

#include <chrono>
#include <cstring>
#include <fstream>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "graft/binary.h"
#include "paged/support.h"
#include "support/errors.h"
#include "support/files.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;

template <class T>
void Put(std::string& bytes, size_t at, T value) {
  std::memcpy(&bytes[at], &value, sizeof value);
}

class Damage : public testing::TestWithParam<bool> {
 protected:
  Dataset Open() const {
    return Dataset::Read({.path = path_, .paging = {.page_bytes = GetParam() ? 4096 : 0}});
  }
  auto Reading(const std::string& bytes) const {
    fs::remove(path_);  // To overwrite would wait for the disk.
    folder_.Write("a.graft", bytes);
    return [this] { Features(Open()); };
  }

  // Where the directory's entry with this tag is, and where its section is.
  size_t EntryOf(const char* tag) const { return sound_.rfind(tag); }
  size_t SectionOf(const char* tag) const {
    size_t offset = 0;
    std::memcpy(&offset, &sound_[EntryOf(tag) + 8], sizeof offset);
    return offset;
  }

  // As a faulty writer would leave it: with a wrong number, and checksums that agree.
  template <class T>
  std::string Miswritten(size_t at, T value) const {
    std::string bytes = sound_;
    Put(bytes, at, value);
    const size_t body = bytes.size() - 40;  // It is one chunk.
    Put(bytes, body, XXH3_64bits(bytes.data(), body));
    Put(bytes, body + 24, XXH3_64bits(&bytes[body], 24));
    return bytes;
  }

  const std::string sound_ = ReadFile(GRAFT_VERSION_ONE_FILE);
  TempDirectory folder_;
  fs::path path_ = folder_.path() / "a.graft";
};
INSTANTIATE_TEST_SUITE_P(, Damage, testing::Bool(),
                         [](const auto& test) { return test.param ? "paged" : "mapped"; });

TEST_P(Damage, ShowsWhereverTheFileIsCut) {
  for (size_t size = 0; size < sound_.size(); ++size) {
    ASSERT_THAT(Reading(sound_.substr(0, size)), FailsWith(path_.string(), "cut short")) << size;
  }
}

TEST_P(Damage, ShowsWhicheverByteIsAltered) {
  for (size_t at = 0; at < sound_.size(); ++at) {
    std::string bytes = sound_;
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << at % 8));
    ASSERT_THAT(Reading(bytes), FailsWith(path_.string(), at < 8 ? "does not start as" : "damaged"))
        << at;
  }
  EXPECT_THAT(Reading(sound_ + sound_), FailsWith("damaged", "length"));
}

TEST_P(Damage, IsPlacedWithinALargeFile) {
  Save(ToDataset(Mixed(5000)), path_);
  std::string bytes = ReadFile(path_);
  ++bytes[200'000];
  EXPECT_THAT(Reading(bytes), FailsWith("altered between bytes 196608 and 262144"));
}

TEST_P(Damage, ShowsThoughItComesAfterTheFileWasOpened) {
  Save(ToDataset(Mixed(5000)), path_);
  const Dataset data = Open();
  const auto touch = [&] {
    fs::last_write_time(path_, fs::last_write_time(path_) + std::chrono::seconds(1));
  };
  touch();
  EXPECT_TRUE(SameData(data, ToDataset(Mixed(5000))));
  std::fstream(path_).seekp(100'000) << "altered";
  touch();
  EXPECT_THAT([&] { Booster(data, {}); }, FailsWith(path_.string(), "altered between"));
  fs::resize_file(path_, 1000);
  EXPECT_THAT([&] { Booster(data, {}); }, FailsWith(path_.string(), "cut short"));
}

TEST_P(Damage, IsToldFromANewerVersionAndFromOtherFiles) {
  std::string newer = sound_.substr(0, 16) + "whatever a later release may put after its header";
  Put(newer, 8, std::array{2U, ~2U});
  EXPECT_THAT(Reading(newer), FailsWith("in version 2", "up to version 1", "newer Graft"));
  EXPECT_THAT(Reading("x,y\n1,2\n"), FailsWith("does not start as", "name its format"));
  fs::remove(path_);
  EXPECT_THAT([&] { Open(); }, FailsWith(path_.string(), "No such file"));
  ASSERT_EQ(mkfifo(path_.c_str(), 0600), 0);
  EXPECT_THAT([&] { Open(); }, FailsWith("must be a plain file"));
}

TEST_P(Damage, ByAFaultyWriterIsRefusedToo) {
  const auto refused = [&](size_t at, auto value, const char* fault) {
    EXPECT_THAT(Reading(Miswritten(at, value)), FailsWith("damaged", fault)) << at;
  };
  refused(EntryOf("DENS") + 4, 2, "wrong size");
  refused(EntryOf("DENS") + 8, int64_t{1} << 40, "out of place");
  refused(EntryOf("DENS") + 16, int64_t{1} << 62, "out of place");
  refused(EntryOf("DENS") + 24, int64_t{2}, "wrong width");
  refused(EntryOf("OFFS") + 16, int64_t{0}, "count of rows");
  refused(EntryOf("INDX"), 'x', "incomplete");
  refused(EntryOf("LABL") + 16, int64_t{3}, "wrong length");
  refused(EntryOf("NAME") + 16, int64_t{2}, "no end");
  refused(EntryOf("COLS") + 16, int64_t{2}, "do not agree");
  refused(SectionOf("COLS") + 4, 9, "categories are absent");
  refused(SectionOf("OFFS") + 8, int64_t{5}, "do not rise");
  refused(SectionOf("OFFS") + 16, int64_t{99}, "too short");
  refused(SectionOf("INDX"), -1, "indices");
  refused(SectionOf("INDX") + 4, 3, "indices");
}

TEST_P(Damage, IsNotWhatASectionOfAnUnknownKindIs) {
  folder_.Write("a.graft", Miswritten(EntryOf("WGHT"), 'x'));
  EXPECT_TRUE(Open().Info().weights.empty());
  EXPECT_THAT(Items(Open().Info().labels), testing::ElementsAre(1, 0, 0, 1));
}

}  // namespace
}  // namespace graft::test
