// HIP 5 aborts the process, in its first call, if it sees a card that a loaded module has no code
// for: a laptop's integrated GPU is enough. So the kernel's own list of cards is read first.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "graft/base.h"

namespace graft::hip {

// Of 90010, "gfx90a".
inline std::string CardName(int version) {
  std::ostringstream name;
  name << "gfx" << version / 10000 << std::hex << version / 100 % 100 << version % 100;
  return name.str();
}

// `built` is as in "gfx90a,gfx1030". A user who hides or renames cards is trusted.
inline void RequireCodeForEachCard(
    const std::string& built,
    const std::filesystem::path& nodes = "/sys/class/kfd/kfd/topology/nodes") {
  for (const char* variable :
       {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "HSA_OVERRIDE_GFX_VERSION"}) {
    if (std::getenv(variable) != nullptr) return;
  }
  std::error_code absent;
  for (const std::filesystem::path& node : std::filesystem::directory_iterator(nodes, absent)) {
    std::ifstream properties(node / "properties");
    for (std::string key, value; properties >> key >> value;) {
      if (key != "gfx_target_version" || value == "0") continue;  // a CPU has 0
      const std::string card = CardName(std::stoi(value));
      if (built.find(card) != std::string::npos) continue;
      throw Error("this machine has a " + card + ", and the plugin was built for " + built +
                  ": add it to CMAKE_HIP_ARCHITECTURES, or hide it with ROCR_VISIBLE_DEVICES");
    }
  }
}

}  // namespace graft::hip
