// A backend test is written once, and runs for each device:
//
//   using Sampling = DeviceTest;
//   GRAFT_ON_EACH_DEVICE(Sampling);
//   TEST_P(Sampling, LeavesOutRows) { ... device() ... }
#pragma once

#include <gtest/gtest.h>

#include <string>

namespace graft::test {

// Skips, with the reason, where the device is absent. With GRAFT_REQUIRE_GPU=1 it fails instead.
class DeviceTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  static const std::string& device() { return GetParam(); }
};

}  // namespace graft::test

#define GRAFT_ON_EACH_DEVICE(Suite)                                 \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "cuda"), \
                           [](const auto& test) { return test.param; })
