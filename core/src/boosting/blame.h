// Numbers that cannot be used, traced to the objective that gave them.
#pragma once

#include <span>

#include "graft/context.h"
#include "graft/registry.h"
#include "graft/tree_updater.h"

namespace graft {

// Each throws, naming the objective and its plugin, unless all are sound.

void CheckStartingScores(const Component& objective, std::span<const float> scores);
// Slow: it copies them to the host. Returns if the device itself has failed.
void CheckDerivatives(const Component& objective, const Round& round, View<const int64_t> origins,
                      Context context);

}  // namespace graft
