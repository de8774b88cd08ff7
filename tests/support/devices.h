// A backend test is written once, and runs for each device:
//
//   using Sampling = DeviceTest;
//   GRAFT_ON_EACH_DEVICE(Sampling);
//   TEST_P(Sampling, LeavesOutRows) { ... device() ... }
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

namespace graft::test {

// The plugin of tests/vault: a device with memory of its own, which every machine has.
std::filesystem::path VaultFile();

// Whether GRAFT_REQUIRE_GPU lists the kind, as in "cuda,hip", or is 1 and there is no GPU at all.
bool IsRequired(const std::string& kind);

// Skips, with the reason, where the device is absent; or fails, if it is required.
class DeviceTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  static const std::string& device() { return GetParam(); }
};

}  // namespace graft::test

#define GRAFT_ON_DEVICES(Suite, ...)                              \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), \
                           [](const auto& test) { return test.param; })
#define GRAFT_ON_EACH_GPU(Suite) GRAFT_ON_DEVICES(Suite, "cuda", "hip", "vault")
#define GRAFT_ON_EACH_DEVICE(Suite) GRAFT_ON_DEVICES(Suite, "cpu", "cuda", "hip", "vault")
