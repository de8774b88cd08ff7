// A set of bins or of features is a bit for each, in words.
#pragma once

#include <cstdint>

#include "graft/sdk/portable.h"

namespace graft::tree {

GRAFT_HD constexpr int32_t WordsFor(int32_t items) { return (items + 31) / 32; }

GRAFT_HD inline bool HasBit(const uint32_t* set, int32_t item) {
  return (set[item >> 5] >> (item & 31) & 1U) != 0;
}

inline void SetBit(uint32_t* set, int32_t item) { set[item >> 5] |= 1U << (item & 31); }

// For features, a null set stands for all.
GRAFT_HD inline bool Admits(const uint32_t* set, int32_t feature) {
  return set == nullptr || HasBit(set, feature);
}

}  // namespace graft::tree
