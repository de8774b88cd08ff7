#include "support/devices.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "graft/runtime.h"
#include "support/files.h"

namespace graft::test {

bool IsRequired(const std::string& kind) {
  if (kind == "cpu" || kind == "vault") return true;
  const char* variable = std::getenv("GRAFT_REQUIRE_GPU");
  const std::string_view required = variable == nullptr ? "" : variable;
  if (required != "1") return required.find(kind) != std::string_view::npos;
  return std::ranges::none_of(ListDevices(), [](const DeviceKind& found) {
    return found.gpu && found.kind != "vault" && !found.names.empty();
  });
}

std::filesystem::path VaultFile() {
  return BuildDirectory() / "tests" / "vault" / "backend.vault.so";
}

void DeviceTest::SetUp() {
  if (device() == "vault") Registry::Default()->Load(VaultFile());
  try {
    const Runtime runtime(device());
  } catch (const Error& error) {
    if (IsRequired(device())) FAIL() << error.what();
    GTEST_SKIP() << error.what();
  }
}

}  // namespace graft::test
