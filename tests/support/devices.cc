#include "support/devices.h"

#include <cstdlib>
#include <string_view>

#include "graft/runtime.h"

namespace graft::test {

void DeviceTest::SetUp() {
  try {
    const Runtime runtime(device());
  } catch (const Error& error) {
    const char* required = std::getenv("GRAFT_REQUIRE_GPU");
    if (device() == "cpu" || (required != nullptr && std::string_view(required) == "1")) {
      FAIL() << error.what();
    }
    GTEST_SKIP() << error.what();
  }
}

}  // namespace graft::test
