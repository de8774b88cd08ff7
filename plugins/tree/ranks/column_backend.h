// Tree growth where each rank holds some of the columns.
#pragma once

#include <memory>

#include "tree/backend.h"

namespace graft::tree {

// The device's backend. If the ranks hold different columns it searches its own, and each node then
// takes the best split that any rank has found. Making it involves no other rank.
std::unique_ptr<Backend> MakeRanksBackend(Context context, const Bins& bins);

}  // namespace graft::tree
