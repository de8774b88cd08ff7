#include "graft/registry.h"

#include <cstdlib>

#include "graft/runtime.h"
#include "support/errors.h"
#include "support/files.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;

const fs::path kOwn = BuildDirectory() / "lib" / "plugins";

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
  EXPECT_THAT([&] { registry.Find(GRAFT_METRIC, "rmse", "abacus"); }, FailsWith("on abacus"));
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
  fs::copy(BuildDirectory() / "tests" / "core" / "future_plugin.so", folder.path());
  Registry registry({folder.path()});
  EXPECT_NO_THROW(registry.Find(GRAFT_METRIC, "rmse", "cpu"));
  EXPECT_THAT(
      [&] { registry.Find(GRAFT_METRIC, "wanted", "cpu"); },
      FailsWith("refused " + (folder.path() / "junk.so").string(),
                "library.so: it does not export the symbol graft_plugin",
                "future_plugin.so: it needs version " + std::to_string(GRAFT_ABI_VERSION + 1)));
}

TEST(Runtime, RefusesADeviceThatIsNotThere) {
  const auto open = [](const char* device) { return [=] { return Runtime(device); }; };
  EXPECT_THAT(open("abacus"), FailsWith("backend.abacus.so", kOwn.string()));
  EXPECT_THAT(open("cpu:3"), FailsWith("no device cpu:3"));
  for (const char* device : {"cpu:", "cpu:-1", "cpu:0x"}) {
    EXPECT_THAT(open(device), FailsWith(device, "a kind and a number"));
  }
}

}  // namespace
}  // namespace graft::test
