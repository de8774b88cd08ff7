// A file gives its link by naming one of XGBoost's objectives.
#pragma once

#include <string_view>

#include "graft/objective.h"

namespace graft {

// Throws, with the names that are known, if this is not one of them.
Link LinkOfObjective(std::string_view name);

// `objective` if XGBoost knows it and gives it this link; else the plainest one with the link.
std::string_view ObjectiveInFile(std::string_view objective, Link link);

}  // namespace graft
