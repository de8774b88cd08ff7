#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <iterator>

#include "graft/model.h"
#include "sample.h"
#include "support/errors.h"
#include "support/file_size_limit.h"
#include "support/files.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;

class ModelFile : public testing::Test {
 protected:
  int64_t FileCount() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

  TempDirectory folder;
};

TEST_F(ModelFile, ReplacesAFileWithANonAsciiNameAndKeepsItsPermissions) {
  const fs::path path = folder.Write("模型 é.json", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  Save(SampleModel(), path);
  EXPECT_EQ(LoadModel(path), SampleModel());
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(FileCount(), 1);
}

TEST_F(ModelFile, IsWrittenByItsExtensionAndReadByItsContent) {
  Save(SampleModel(), folder.path() / "model.ubj");
  const std::string bytes = ReadFile(folder.path() / "model.ubj");
  EXPECT_EQ(bytes, ToUbjson(SampleModel()));
  EXPECT_EQ(LoadModel(folder.Write("binary.json", bytes)), SampleModel());
  EXPECT_EQ(LoadModel(folder.Write("text.ubj", ToJson(SampleModel()))), SampleModel());
}

TEST_F(ModelFile, MayStartWithAByteOrderMark) {
  EXPECT_EQ(LoadModel(folder.Write("m.json", "\xEF\xBB\xBF" + ToJson(SampleModel()))),
            SampleModel());
}

TEST_F(ModelFile, SavesThroughALink) {
  const fs::path target = folder.Write("v1.json", "old");
  fs::create_symlink("v1.json", folder.path() / "latest.json");
  Save(SampleModel(), folder.path() / "latest.json");
  EXPECT_EQ(ReadFile(target), ToJson(SampleModel()));
}

TEST_F(ModelFile, SavesThroughLinksToAFileThatDoesNotExistYet) {
  fs::create_symlink("v2.json", folder.path() / "next.json");
  fs::create_symlink(folder.path() / "next.json", folder.path() / "latest.json");
  Save(SampleModel(), folder.path() / "latest.json");
  EXPECT_EQ(ReadFile(folder.path() / "v2.json"), ToJson(SampleModel()));
  EXPECT_TRUE(fs::is_symlink(folder.path() / "latest.json"));
}

TEST_F(ModelFile, LeavesTheOldFileWhenTheModelIsRefused) {
  const fs::path path = folder.Write("model.json", "old");
  EXPECT_THAT([&] { Save(SampleModel(NAN), path); }, FailsWith(path.string(), "not finite"));
  EXPECT_EQ(ReadFile(path), "old");
}

TEST_F(ModelFile, LeavesTheOldFileAndNothingElseWhenAWriteFails) {
  const fs::path path = folder.Write("model.json", "old");
  const auto save = [&] {
    const FileSizeLimit limit(100);
    Save(SampleModel(), path);
  };
  EXPECT_THAT(save, FailsWith(path.string(), "File too large"));
  EXPECT_EQ(ReadFile(path), "old");
  EXPECT_EQ(FileCount(), 1);
}

TEST_F(ModelFile, NamesThePathAndTheCause) {
  const fs::path absent = folder.path() / "absent" / "model.json";
  const fs::path empty = folder.Write("empty.json", "");
  EXPECT_THAT([&] { Save(SampleModel(), absent); }, FailsWith(absent.string(), "No such file"));
  EXPECT_THAT([&] { Save(SampleModel(), folder.path()); }, FailsWith("Is a directory"));
  EXPECT_THAT([&] { LoadModel(absent); }, FailsWith(absent.string(), "No such file"));
  EXPECT_THAT([&] { LoadModel(folder.path()); }, FailsWith("Is a directory"));
  EXPECT_THAT([&] { LoadModel(empty); }, FailsWith(empty.string(), "is empty"));
}

}  // namespace
}  // namespace graft::test
