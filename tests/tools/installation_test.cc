// A copy of the build, with files taken away or added.
#include <unistd.h>

#include "support/command.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Installation : public CommandTest {
 protected:
  void SetUp() override {
    installation_ = fs::canonical(folder()) / "copy";
    fs::create_directories(installation_ / "bin");
    fs::create_directories(plugins());
    for (const char* part : {"bin/graft", "lib/libgraft.so.1", "lib/graft/plugins"}) {
      fs::copy(BuildDirectory() / part, installation_ / part);
    }
    Write("train.csv", "x,y\n1,2\n2,8\n");
  }

  fs::path plugins() const { return installation_ / "lib" / "graft" / "plugins"; }

  // The lines that one of binutils prints about a file of the copy.
  std::string Inspect(const std::string& tool, const fs::path& file) const {
    const Outcome outcome = Shell(tool + " copy/" + fs::relative(file, installation_).string());
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  const std::string train_ = "train train.csv --label y --model model.json" + kFit;
};

TEST_F(Installation, ListsItsOwnPluginsAndDevices) {
  const std::string listing = Output("plugins");
  ExpectHolds(listing, {plugins() / "backend.cpu.so", plugins() / "text.so", "cpu_predictor",
                        "grow_quantile_histmaker", "binary:logistic", "rmse", "libsvm"});
  EXPECT_THAT(listing, Not(HasSubstr("refused")));
  ExpectHolds(Output("devices"), {"cpu:0 "});
}

TEST_F(Installation, WithoutTheCudaPluginTrainsOnTheCpuAndSaysWhereItLookedForCuda) {
  fs::remove(plugins() / "backend.cuda.so");
  Output(train_);
  ExpectPredictions("train.csv", {2, 8});
  ExpectError(train_ + " device=cuda", {"cuda", plugins()});
}

TEST_F(Installation, WithTheCudaPluginAndNoDriverSaysSo) {
  if (!fs::exists(plugins() / "backend.cuda.so")) GTEST_SKIP() << "the CUDA plugin was not built";
  if (fs::exists("/proc/driver/nvidia") || Graft(train_ + " device=cuda").status == 0) {
    GTEST_SKIP() << "this machine has a CUDA driver";
  }
  ExpectError(train_ + " device=cuda", {"driver"});
  EXPECT_THAT(Output("devices"), ContainsRegex("cuda +unavailable: .*driver"));
}

TEST_F(Installation, WithNoGpuFallsBackOnlyUnderAuto) {
  fs::remove(plugins() / "backend.cuda.so");
  fs::copy(FaultyPlugin("needy.so"), plugins() / "backend.hip.so",
           fs::copy_options::overwrite_existing);
  ExpectError(train_ + " device=gpu", {"no GPU can be used", "hip: ", "libabsent.so"});
  EXPECT_THAT(Output("devices"), ContainsRegex("hip +unavailable: .*libabsent.so"));
  const Outcome outcome = Graft(train_ + " device=auto");
  EXPECT_EQ(outcome.status, 0);
  ExpectHolds(outcome.err, {"using device=cpu, as no GPU can be used"});
}

TEST_F(Installation, ShowsWhichOfTwoClaimsLost) {
  fs::create_directory(folder() / "mine");
  fs::copy(plugins() / "metrics.cpu.so", folder() / "mine" / "rival.cpu.so");
  const std::string listing = Output("plugins --plugin-dir mine");
  const size_t lost = listing.rfind("lost the name \"rmse\" to " +
                                    fs::canonical(folder() / "mine" / "rival.cpu.so").string());
  ASSERT_NE(lost, std::string::npos) << listing;
  EXPECT_GT(lost, listing.find(plugins() / "metrics.cpu.so"));
}

// An empty or relative entry would mean the current directory.
TEST_F(Installation, SeeksNoLibraryInTheCurrentDirectory) {
  std::vector<fs::path> files{installation_ / "bin" / "graft",
                              installation_ / "lib" / "libgraft.so.1"};
  files.insert(files.end(), fs::directory_iterator(plugins()), {});
  for (const fs::path& file : files) {
    EXPECT_THAT(Inspect("readelf --dynamic", file), Not(ContainsRegex("path: \\[([^]\n]*:)?[^/$]")))
        << file;
  }
}

TEST_F(Installation, WithoutTheCpuBackendTrainsNothing) {
  ASSERT_TRUE(fs::remove(plugins() / "backend.cpu.so"));
  ExpectError(train_, {"cpu", plugins()});
  EXPECT_FALSE(fs::exists(folder() / "model.json"));
}

TEST_F(Installation, SaysSoIfItsPluginsFolderMayNotBeRead) {
  if (geteuid() == 0) launcher_ = "setpriv --bounding-set=-all ";
  if (Shell(launcher_ + "true").status != 0) GTEST_SKIP() << "root cannot give up its rights here";
  fs::permissions(plugins(), fs::perms::none);
  ExpectError(train_, {"plugins (Permission denied)"});
  fs::permissions(plugins(), fs::perms::owner_all);
}

TEST_F(Installation, ListsAJunkFileAsRefusedAndWorksOn) {
  Write("copy/lib/graft/plugins/junk.so", "not a shared object");
  ExpectHolds(Output("plugins"), {(plugins() / "junk.so").string() + "\n  refused: "});
  Output(train_);
}

TEST_F(Installation, LoadsFromTheCurrentDirectoryOnlyWhenToldTo) {
  fs::create_directory(folder() / "plugins");
  fs::copy(plugins() / "backend.cpu.so", folder() / "plugins");
  fs::rename(plugins() / "backend.cpu.so", folder() / "backend.cpu.so");
  ExpectError(train_, {"cpu"});
  EXPECT_THAT(Output("plugins"), Not(HasSubstr("backend.cpu.so")));
  Output(train_ + " --plugin-dir copy --plugin-dir .");
}

TEST_F(Installation, HasPluginsThatExportOneSymbolAndDoNotLinkTheCore) {
  ASSERT_FALSE(fs::is_empty(plugins()));
  for (const fs::path& plugin : fs::directory_iterator(plugins())) {
    SCOPED_TRACE(plugin);
    EXPECT_THAT(Lines(Inspect("nm --dynamic --defined-only", plugin)),
                testing::ElementsAre(testing::EndsWith(" T graft_plugin")));
    EXPECT_THAT(Inspect("readelf --dynamic", plugin), Not(ContainsRegex("\\[lib(graft|tbb)")));
  }
}

TEST_F(Installation, HasACoreWithNoVendorLibrary) {
  const fs::path core = installation_ / "lib" / "libgraft.so.1";
  const std::string needed = Inspect("readelf --dynamic", core);
  EXPECT_THAT(needed, HasSubstr("[libtbb"));
  EXPECT_THAT(needed, Not(ContainsRegex("\\[lib(cu|nv|nccl|amd|hip|roc|hwy|mpi)")));
  // A static runtime would show only in the symbols.
  EXPECT_THAT(Inspect("nm", core), Not(ContainsRegex(" (cuda|hip)[A-Z]")));
}

}  // namespace
}  // namespace graft::test
