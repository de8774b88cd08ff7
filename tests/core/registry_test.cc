#include "graft/registry.h"

#include <cstdlib>

#include "graft/runtime.h"
#include "support/errors.h"
#include "support/files.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;

const fs::path kOwn = BuildDirectory() / "lib" / "graft" / "plugins";

bool IsLoaded(const fs::path& file) {
  return ReadFile("/proc/self/maps").find(file.string()) != std::string::npos;
}

TEST(Registry, FindsAComponentByItsNameOrAnAlias) {
  Registry registry;
  const Component& updater = registry.Find(GRAFT_UPDATER, "grow_quantile_histmaker", "cpu");
  EXPECT_EQ(updater.file, kOwn / "backend.cpu.so");
  EXPECT_EQ(&registry.Find(GRAFT_UPDATER, "hist", "cpu"), &updater);
}

TEST(Registry, AnswersAnUnknownNameWithTheNearestTheKnownAndWhereItLooked) {
  Registry registry;
  EXPECT_THAT([&] { registry.Find(GRAFT_OBJECTIVE, "binary:logistc", "cpu"); },
              FailsWith("no objective", "binary:logistc", "did you mean \"binary:logistic\"",
                        "reg:squarederror", kOwn.string()));
}

TEST(Registry, KeepsInterfacesAndDevicesApart) {
  Registry registry;
  EXPECT_THAT([&] { registry.Find(GRAFT_OBJECTIVE, "rmse", "cpu"); }, FailsWith("no objective"));
  EXPECT_THAT([&] { registry.Find(GRAFT_UPDATER, "hist", "abacus"); }, FailsWith("on abacus"));
  EXPECT_EQ(registry.Find(GRAFT_MATRIX, "csv", "abacus").file, kOwn / "text.so");
}

TEST(Registry, SearchesGivenFoldersThenTheVariablesThenItsOwn) {
  const TempDirectory given;
  const TempDirectory listed;
  for (const TempDirectory* folder : {&given, &listed}) {
    fs::copy(kOwn / "text.so", folder->path());
  }
  setenv("GRAFT_PLUGIN_PATH", (":" + listed.path().string() + "::").c_str(), 1);
  Registry both({given.path()});
  Registry one;
  unsetenv("GRAFT_PLUGIN_PATH");
  EXPECT_THAT(both.directories(), testing::ElementsAre(given.path(), listed.path(), kOwn));
  EXPECT_EQ(both.Find(GRAFT_MATRIX, "csv", "").file, given.path() / "text.so");
  EXPECT_EQ(one.Find(GRAFT_MATRIX, "csv", "").file, listed.path() / "text.so");
}

TEST(Registry, OpensAFileOnlyWhenItsKindOfDeviceIsWanted) {
  const TempDirectory folder;
  const fs::path file = folder.path() / "text.abacus.so";
  fs::copy(kOwn / "text.so", file);
  Registry registry({folder.path()});
  registry.Find(GRAFT_MATRIX, "csv", "cpu");
  EXPECT_FALSE(IsLoaded(file));
  registry.Find(GRAFT_MATRIX, "csv", "abacus");
  EXPECT_TRUE(IsLoaded(file));
}

TEST(Registry, SaysWhyEachFileWasRefusedWhenALookupFails) {
  const TempDirectory folder;
  folder.Write("junk.so", "junk");
  fs::create_symlink(BuildDirectory() / "lib" / "libgraft.so", folder.path() / "library.so");
  fs::copy(FaultyPlugin("future.so"), folder.path());
  fs::copy(FaultyPlugin("needy.so"), folder.path());
  Registry registry({folder.path()});
  EXPECT_NO_THROW(registry.Find(GRAFT_METRIC, "rmse", "cpu"));
  EXPECT_THAT([&] { registry.Find(GRAFT_METRIC, "wanted", "cpu"); },
              FailsWith("refused " + (folder.path() / "junk.so").string(),
                        "library.so: it does not export the symbol graft_plugin",
                        "needy.so: libabsent.so: cannot open",
                        "future.so: it needs version " + std::to_string(GRAFT_ABI_VERSION + 1)));
}

TEST(Registry, RefusesAFileThatIsNamedForAnotherDevice) {
  const TempDirectory folder;
  fs::copy(FaultyPlugin(), folder.path() / "my.loss.so");
  EXPECT_THAT([&] { Registry().Load(folder.path() / "my.loss.so"); },
              FailsWith("\"loss\"", "faulty is for \"cpu\"", "rename"));
}

TEST(Registry, LoadsAPluginByPathAheadOfAllOthers) {
  const TempDirectory folder;
  const fs::path file = folder.path() / "mine.so";
  fs::copy(kOwn / "text.so", file);
  Registry registry;
  const Component& before = registry.Find(GRAFT_MATRIX, "csv", "");
  registry.Load(file);
  registry.Load(file);
  EXPECT_EQ(registry.Find(GRAFT_MATRIX, "csv", "").file, file);
  EXPECT_EQ(before.file, kOwn / "text.so");
  EXPECT_EQ(registry.Files().size(), Registry().Files().size() + 1);
}

TEST(Registry, LoadsAPluginByNameFromItsFolders) {
  const TempDirectory folder;
  fs::copy(kOwn / "metrics.cpu.so", folder.path() / "rival.cpu.so");
  Registry registry({folder.path()});
  for (const auto& [name, file] : {std::pair("metrics", kOwn / "metrics.cpu.so"),
                                   {"rival.cpu", folder.path() / "rival.cpu.so"},
                                   {"metrics.cpu.so", kOwn / "metrics.cpu.so"}}) {
    registry.Load(name);
    EXPECT_EQ(registry.Find(GRAFT_METRIC, "rmse", "cpu").file, file);
  }
}

TEST(Registry, SaysWhyItCannotLoadAPlugin) {
  const TempDirectory folder;
  folder.Write("junk.so", "junk");
  Registry registry({folder.path()});
  EXPECT_THAT([&] { registry.Load("junk"); }, FailsWith("cannot load", "junk.so", "too short"));
  EXPECT_THAT([&] { registry.Load("nothing"); }, FailsWith("\"nothing\"", folder.path().string()));
  EXPECT_THAT([&] { registry.Load(folder.path() / "none.so"); },
              FailsWith("none.so", "No such file"));
}

TEST(Registry, ListsEachNameThatAComponentLost) {
  const TempDirectory folder;
  fs::copy(kOwn / "text.so", folder.path() / "rival.so");
  EXPECT_THAT(Registry().Clashes(), testing::IsEmpty());
  Registry registry({folder.path()});
  std::vector<std::string> names;
  for (const auto& [name, winner, loser] : registry.Clashes()) {
    names.push_back(name);
    EXPECT_EQ(winner->file, folder.path() / "rival.so");
    EXPECT_EQ(loser->file, kOwn / "text.so");
  }
  EXPECT_THAT(names, testing::ElementsAre("csv", ".csv", ".tsv", ".tab", ".psv", "libsvm", ".svm",
                                          ".libsvm"));
}

// Else one command would mean two losses on two devices.
TEST(Registry, GivesAGpuThePluginThatWinsOnTheCpuInItsOwnBuildIfThereIsOne) {
  if (!fs::exists(kOwn / "metrics.cuda.so")) GTEST_SKIP() << "the CUDA plugins were not built";
  EXPECT_EQ(Registry().Find(GRAFT_METRIC, "rmse", "cuda").file, kOwn / "metrics.cuda.so");
  const TempDirectory folder;
  fs::copy(kOwn / "metrics.cpu.so", folder.path() / "rival.cpu.so");
  EXPECT_EQ(Registry({folder.path()}).Find(GRAFT_METRIC, "rmse", "cuda").file,
            folder.path() / "rival.cpu.so");
}

TEST(Runtime, RefusesADeviceThatIsNotThere) {
  const auto open = [](const char* device) { return [=] { return Runtime(device); }; };
  EXPECT_THAT(open("abacus"), FailsWith("backend.abacus.so", kOwn.string()));
  EXPECT_THAT(open("cpu:3"), FailsWith("no device cpu:3"));
  for (const char* device : {"cpu:", "cpu:-1", "cpu:0x", "gpu:x", "auto:0"}) {
    EXPECT_THAT(open(device), FailsWith(device, "a kind and a number"));
  }
}

}  // namespace
}  // namespace graft::test
