#pragma once

#include <cstdint>

#include "graft/model.h"

namespace graft {

// These two counts cost memory without taking up room in a file, so they need bounds.
inline constexpr int64_t kMaxModelColumns = 1 << 26;
inline constexpr int64_t kMaxModelOutputs = 1 << 20;

// Throws unless all but the trees agree: the counts, base scores, classes, rounds and weights.
void CheckOutline(const Model& model);
// The outline, and each tree.
void CheckModel(const Model& model);

}  // namespace graft
