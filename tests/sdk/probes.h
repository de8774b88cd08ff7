#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "graft/host.h"
#include "support/devices.h"
#include "support/files.h"

namespace graft::test {

// A host that also finds the components of probes.cc.
inline Host WithProbes(int threads = 0) {
  static const auto registry = std::make_shared<Registry>(std::vector<std::filesystem::path>{
      BuildDirectory() / "tests" / "sdk", VaultFile().parent_path()});
  return {.registry = registry, .threads = threads};
}

}  // namespace graft::test
