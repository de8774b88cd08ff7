// Holds the ranks to the same settings.
#pragma once

#include <optional>

#include "graft/model.h"
#include "graft/parameters.h"
#include "graft/team.h"

namespace graft {

// Throws, with the first that differs, unless every rank has these, in any order.
void RequireSame(const Team& team, const Parameters& settings);

// The same for a user's parameters, under any of their names. Devices and threads may differ.
void RequireSameParameters(const Team& team, const Parameters& given, Registry& registry);

void RequireSameModel(const Team& team, const Model& model);

}  // namespace graft
