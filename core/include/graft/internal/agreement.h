// Holds the ranks to the same settings.
#pragma once

#include "graft/dmatrix.h"
#include "graft/model.h"
#include "graft/parameters.h"
#include "graft/team.h"

namespace graft {

// Throws, with the first that differs, unless every rank has these, in any order.
GRAFT_API void RequireSameOnAll(const Team& team, const Parameters& settings);

// Likewise for a user's parameters, under any of their names. Devices and threads may
// differ.
GRAFT_API void RequireSameParameters(const Team& team, const Parameters& given, Registry& registry);

// For a file that the ranks share. Its size stands for its contents.
void RequireSameFile(const Team& team, const MatrixRequest& request, Parameters parameters);

GRAFT_API void RequireSameModel(const Team& team, const Model& model);

}  // namespace graft
