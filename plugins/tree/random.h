// Counter-based random numbers: each is a function of what it is for, never of who asks or when.
#pragma once

#include <cstdint>

#include "graft/sdk/portable.h"

namespace graft::tree {

enum class Purpose : uint64_t { kCuts, kRows, kTreeColumns, kLevelColumns, kNodeColumns };

// A key for each counter under `key`. Different counters never give the same one.
GRAFT_HD constexpr uint64_t Derive(uint64_t key, uint64_t counter) {
  uint64_t x = key + (counter + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

GRAFT_HD constexpr uint64_t Derive(uint64_t key, Purpose purpose) {
  return Derive(key, static_cast<uint64_t>(purpose));
}

// The key of all that is random in one tree.
constexpr uint64_t TreeKey(int64_t seed, int64_t round, int64_t output) {
  return Derive(Derive(Derive(0, seed), round), output);
}

// Shuffles the 32-bit numbers, so no two rows or columns tie. 32-bit arithmetic lets it vectorise.
GRAFT_HD constexpr uint32_t Draw(uint64_t key, uint32_t item) {
  uint32_t x = (item + static_cast<uint32_t>(key)) * 0x9e3779b1;
  x = (x ^ (x >> 16) ^ static_cast<uint32_t>(key >> 32)) * 0x7feb352d;
  x = (x ^ (x >> 15)) * 0x846ca68b;
  return x ^ (x >> 16);
}

// The rows or columns whose draws are at most a limit. By default, all.
struct Subset {
  static constexpr uint32_t kAll = ~0U;

  uint64_t key = 0;
  uint32_t limit = kAll;

  // Each item is in it with this chance.
  static constexpr Subset WithChance(uint64_t key, double chance) {
    return {key, static_cast<uint32_t>(chance * kAll)};
  }

  GRAFT_HD constexpr bool whole() const { return limit == kAll; }
  GRAFT_HD constexpr bool Has(uint32_t item) const { return Draw(key, item) <= limit; }
};

}  // namespace graft::tree
