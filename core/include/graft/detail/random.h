// Counter-based random numbers: each is a function of what it is for, never of who asks or when.
// These also run on a GPU.
#pragma once

#include <cstdint>

namespace graft {

// It keeps the numbers that serve one end apart from all others.
enum class Purpose : uint64_t {
  kCuts,
  kRows,
  kTreeColumns,
  kLevelColumns,
  kNodeColumns,
  kForest,
  kDropout,
  kPairs,
  kFolds
};

// A key for each counter under `key`. Different counters never give the same one.
constexpr uint64_t Derive(uint64_t key, uint64_t counter) {
  uint64_t x = key + (counter + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

constexpr uint64_t Derive(uint64_t key, Purpose purpose) {
  return Derive(key, static_cast<uint64_t>(purpose));
}

// The key of all that is random in one round, for one output.
constexpr uint64_t RoundKey(int64_t seed, int64_t round, int64_t output = 0) {
  return Derive(Derive(Derive(0, seed), round), output);
}

// Shuffles the 32-bit numbers, so no two rows or columns tie. 32-bit arithmetic lets it vectorise.
constexpr uint32_t Draw(uint64_t key, uint32_t item) {
  uint32_t x = (item + static_cast<uint32_t>(key)) * 0x9e3779b1;
  x = (x ^ (x >> 16) ^ static_cast<uint32_t>(key >> 32)) * 0x7feb352d;
  x = (x ^ (x >> 15)) * 0x846ca68b;
  return x ^ (x >> 16);
}

// The key under which item 0 draws what item `first` does under this one.
constexpr uint64_t StartingAt(uint64_t key, int64_t first) {
  return key >> 32 << 32 | static_cast<uint32_t>(key + first);
}

// Above 0 and below 1.
constexpr double Uniform(uint64_t key, uint32_t item) { return (Draw(key, item) + 0.5) * 0x1p-32; }

}  // namespace graft
