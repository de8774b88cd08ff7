// What `device` means. The vault sorts after the real vendors, who may have no driver here.
#include <cstdlib>

#include "graft/runtime.h"
#include "support/errors.h"
#include "training/training.h"

namespace graft::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

class Choice : public testing::Test {
 protected:
  void SetUp() override { host_.registry->Load(VaultFile()); }
  void TearDown() override { unsetenv("VAULT_FAULT"); }

  std::vector<std::string> Gpus() const {
    std::vector<std::string> gpus;
    for (const DeviceKind& found : ListDevices(host_)) {
      EXPECT_NE(found.names.empty(), found.problem.empty()) << found.kind;
      for (size_t ordinal = 0; found.gpu && ordinal < found.names.size(); ++ordinal) {
        gpus.push_back(found.kind + ":" + std::to_string(ordinal));
      }
    }
    return gpus;
  }

  std::string Open(const std::string& device) const { return Runtime(device, host_).description(); }

  std::vector<std::string> log_;
  Host host_{.registry = std::make_shared<Registry>(),
             .log = [this](LogLevel, std::string_view text) { log_.emplace_back(text); }};
};

TEST_F(Choice, TakesAnyKindThatAPluginRegisters) {
  EXPECT_EQ(Open("vault"), "vault:0 (the first vault)");
  EXPECT_EQ(Open("vault:1"), "vault:1 (the second vault)");
  EXPECT_THAT([&] { Open("vault:2"); }, FailsWith("no device vault:2", "has 2"));
  EXPECT_THAT(log_, testing::IsEmpty());
}

TEST_F(Choice, CountsTheGpusOfAllVendorsPastThoseWithNoDriver) {
  const std::vector<std::string> gpus = Gpus();
  ASSERT_THAT(gpus, testing::IsSupersetOf({"vault:0", "vault:1"}));
  for (size_t number = 0; number < gpus.size(); ++number) {
    EXPECT_THAT(Open("gpu:" + std::to_string(number)), StartsWith(gpus[number]));
  }
  const std::string count = std::to_string(gpus.size());
  EXPECT_THAT([&] { Open("gpu:" + count); }, FailsWith("gpu:" + count, count + " GPU(s)"));
}

TEST_F(Choice, TakesTheFirstGpuAndSaysWhich) {
  const std::string first = Gpus().front();
  EXPECT_THAT(Open("gpu"), StartsWith(first));
  EXPECT_THAT(Open("auto"), StartsWith(first));
  EXPECT_THAT(
      log_, ElementsAre(StartsWith("using device=" + first), StartsWith("using device=" + first)));
}

TEST_F(Choice, PassesOverAGpuThatWillNotOpenUnlessItWasNamed) {
  if (Gpus().size() > 2) GTEST_SKIP() << "this machine has a real GPU, which comes first";
  setenv("VAULT_FAULT", "busy", 1);
  EXPECT_THAT(Open("auto"), StartsWith("vault:1"));
  EXPECT_THAT([&] { Open("gpu:0"); }, FailsWith("vault:0: it is busy"));
}

TEST_F(Choice, LeavesNoTraceInTheModel) {
  const Dataset data = ToDataset(Grid());
  const Model on_cpu = Booster(data, {}, host_).Train({.rounds = 3});
  for (const char* device : {"gpu", "auto", "vault:1"}) {
    EXPECT_TRUE(SameFile(Booster(data, {{"device", device}}, host_).Train({.rounds = 3}), on_cpu));
  }
}

}  // namespace
}  // namespace graft::test
