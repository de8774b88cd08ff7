#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "graft/host.h"

namespace graft::test {

// A host that also finds the components of probes.cc.
inline Host WithProbes(int threads = 0) {
  static const auto registry =
      std::make_shared<Registry>(std::vector<std::filesystem::path>{GRAFT_PROBES});
  return {.registry = registry, .threads = threads};
}

}  // namespace graft::test
