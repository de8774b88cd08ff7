#pragma once

#include <cstdint>

#include "graft/tree.h"

namespace graft {

// Throws unless the tree is safe to walk in a model of this shape: its arrays agree in length,
// every index is in range, no node is reached twice, each list of categories rises within
// 0 .. 2^24 - 1, and the thresholds and leaves that a row can reach are finite.
void CheckTree(const Tree& tree, int64_t columns, int32_t outputs);

}  // namespace graft
