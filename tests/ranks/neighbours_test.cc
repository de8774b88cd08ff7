// Ranks on one machine share its cores and its devices.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "graft/runtime.h"
#include "ranks/ranks.h"
#include "support/devices.h"

namespace graft::test {
namespace {

TEST(RanksOfAMachine, DivideItsCores) {
  const int cores = Runtime("cpu").context().threads();
  OnRanks(2, Split::kRows, [&](const Host& host, int /*rank*/) {
    EXPECT_EQ(Runtime("cpu", {.team = host.team}).context().threads(), std::max(cores / 2, 1));
  });
}

TEST(RanksOfAMachine, TakeItsDevicesInTurnUnlessOneIsNamed) {
  const auto registry = std::make_shared<Registry>();
  registry->Load(VaultFile());
  const std::vector<DeviceKind> kinds = ListDevices({.registry = registry});
  const auto count = std::ssize(std::ranges::find(kinds, "vault", &DeviceKind::kind)->names);
  ASSERT_GT(count, 1);
  OnRanks(3, Split::kRows, [&](const Host& host, int rank) {
    const Host own{.registry = registry, .team = host.team};
    EXPECT_EQ(Runtime("vault", own).context().device(), rank % count);
    EXPECT_EQ(Runtime("vault:0", own).context().device(), 0);
  });
}

}  // namespace
}  // namespace graft::test
