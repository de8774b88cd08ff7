// What `graft train` and `graft cv` share.
#pragma once

#include <string>

#include "declared.h"
#include "graft/validation.h"
#include "targets.h"

namespace graft::command {

// An offset column asks for offset=true, unless the user says otherwise.
inline Parameters WithOffset(Parameters parameters, const Targets& targets) {
  if (!targets.offset.empty() && ValueOf(parameters, "offset").empty()) {
    parameters.emplace_back("offset", "true");
  }
  return parameters;
}

// As in "by class, with seed=0".
inline std::string Describe(Dealing dealing) {
  const char* by = dealing.by == Dealing::kGroups    ? "by whole groups"
                   : dealing.by == Dealing::kClasses ? "by class"
                                                     : "at random";
  return by + (", with seed=" + std::to_string(dealing.seed));
}

}  // namespace graft::command
