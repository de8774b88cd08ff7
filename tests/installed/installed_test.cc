// Uses what build.sh built against an installed Graft.
#include "graft/host.h"
#include "support/command.h"

namespace graft::test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const fs::path kStranger = BuildDirectory() / "tests" / "installed" / "stranger";

class Installed : public CommandTest {
 protected:
  void SetUp() override { installation_ = kStranger / "prefix"; }

  static std::string From(const std::string& build) {
    return " --plugin-dir " + ForShell(kStranger / build) + " ";
  }

  // The CPU, and each vendor that has a GPU here.
  static std::vector<std::string> Kinds() {
    std::vector<std::string> kinds;
    for (const DeviceKind& found : ListDevices()) {
      if (!found.names.empty()) kinds.push_back(found.kind);
    }
    return kinds;
  }

  // Expects each of a build's plugins to pass every check that this machine can make.
  void ExpectSound(const std::string& build, size_t least_files) const {
    size_t files = 0;
    for (const fs::path& file : fs::directory_iterator(kStranger / build)) {
      if (file.extension() != ".so") continue;
      const std::string kind =
          file.stem().has_extension() ? file.stem().extension().string().substr(1) : "cpu";
      if (std::ranges::count(Kinds(), kind) == 0) continue;
      ++files;
      const std::string report = Output("check-plugin " + ForShell(file));
      EXPECT_THAT(report, HasSubstr("checks passed.")) << report;
    }
    EXPECT_GE(files, least_files);
  }
};

TEST_F(Installed, FindsItsOwnPluginsAfterAMove) {
  const std::string listing = Output("plugins");
  EXPECT_THAT(listing,
              HasSubstr(kStranger / "prefix" / "lib" / "graft" / "plugins" / "backend.cpu.so"));
  EXPECT_THAT(listing, Not(HasSubstr(BuildDirectory() / "lib")));
}

TEST_F(Installed, BuildsANewPluginForEachDeviceThatGraftWasBuiltFor) {
  for (const std::string kind : {"cpu", "cuda", "hip"}) {
    EXPECT_EQ(fs::exists(kStranger / "built" / ("tilted." + kind + ".so")),
              fs::exists(installation_ / "lib" / "graft" / "plugins" / ("backend." + kind + ".so")))
        << kind;
  }
  ExpectSound("built", 1);
}

TEST_F(Installed, TrainsWithANewPluginOnEachDeviceAndPredictsWithoutIt) {
  for (const std::string& kind : Kinds()) {
    // From the mean, 5, the gradients are 5 and -15, and the Hessians 1 and 3.
    Fit("x,y\n1,0\n1,10\n", From("built") + "objective=tilted under_cost=3 device=" + kind);
    ExpectPredictions("train.csv", {7.5, 7.5});
  }
  ExpectError("train train.csv --label y --model m.json objective=tilted", {"no objective"});
}

TEST_F(Installed, StartsNoPluginOverAFolderOrUnderABadName) {
  Output("new-plugin deep/er/my-loss/");
  EXPECT_THAT(Read("deep/er/my-loss/plugin.cc"), HasSubstr(".name = \"my-loss\""));
  Write("deep/er/my-loss/loss.h", "mine");
  ExpectError("new-plugin deep/er/my-loss", {"already exists"});
  EXPECT_EQ(Read("deep/er/my-loss/loss.h"), "mine");
  for (const std::string name : {"my.loss", "'my loss'", "..", "''"})
    ExpectError("new-plugin " + name, {"letters"});
}

TEST_F(Installed, HasAHostThatLinksNoVendorAndTrainsOnEachDevice) {
  const std::string host = ForShell(kStranger / "host" / "host");
  EXPECT_THAT(Shell("ldd " + host).out,
              testing::AllOf(HasSubstr("libgraft"), Not(ContainsRegex("lib(cu|nv|amd|hip|hsa)"))));
  ExpectHolds(Shell(host).out, {"cpu:0 is ", "using device=", "trained on auto"});
  std::string line = host + " cpu";
  for (const std::string& kind : Kinds()) line += " " + kind;
  ExpectHolds(Shell(line).out, {"models have the same bytes"});
}

// Built by GCC, and by Clang with libc++.
class Examples : public Installed, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Installed::SetUp();
    if (GetParam() == "libcxx" && !fs::exists(kStranger / "libcxx"))
      GTEST_SKIP() << "clang-19 or its libc++ is not installed";
  }

  const std::string from_ = From(GetParam());
};
INSTANTIATE_TEST_SUITE_P(, Examples, testing::Values("examples", "libcxx"),
                         [](const auto& test) { return test.param; });

TEST_P(Examples, PassTheChecks) {
  ExpectSound(GetParam(), 6);
  EXPECT_THAT(Shell("readelf --dynamic " + ForShell(kStranger / GetParam() / "focal.cpu.so")).out,
              HasSubstr(GetParam() == "libcxx" ? "libc++.so" : "libstdc++.so"));
}

TEST_P(Examples, FocalLossWithNoFocusIsTheLogisticLoss) {
  Fit("x,y\n1,0\n2,1\n", from_ + "objective=focal focal_gamma=0");
  ExpectPredictions("train.csv", {0.11920292, 0.88079708});  // the sigmoids of -2 and 2
}

TEST_P(Examples, ObjectiveInCTakesItsParameter) {
  // At 4 from the label the stretch is 5/3, so the step is 4 (5/3)^2.
  Fit("x,y\n1,96\n2,104\n", from_ + "objective=pseudo_huber huber_delta=3");
  ExpectPredictions("train.csv", {100 - 100.0 / 9, 100 + 100.0 / 9});
}

TEST_P(Examples, ReaderUpdaterPredictorAndMetricWorkTogether) {
  Write("rows.dat", "0 5 1\n0 6 2\n\n9 5 3\n15 6 4\n");
  Output("train rows.dat --model model.json --rounds 1 updater=stumps eta=1" + from_);
  ExpectPredictions("rows.dat predictor=walker" + from_, {2, 2, 10, 10});  // 6 -+ 12 / (2 + 1)
  EXPECT_THAT(Output("eval rows.dat --model model.json eval_metric=within tolerance=2" + from_),
              HasSubstr("within 0.75"));
}

TEST_P(Examples, ErrorsCrossFromAPlugin) {
  Write("rows.dat", "1 2\n3 x\n");
  ExpectError("train rows.dat --model model.json" + from_, {"rows.dat:2: cell 2", "[dat.so]"});
}

}  // namespace
}  // namespace graft::test
