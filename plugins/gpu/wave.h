// A wave of threads, as a team for tree/search.h.
#pragma once

#include <cstdint>

#include "tree/split.h"
#include "vendor.h"

namespace graft::gpu {

struct Wave {
  static constexpr int kSize = kWave;

  __device__ static int lane() { return threadIdx.x % kWave; }
  __device__ static void Sync() { SyncWave(); }
  __device__ static tree::Sums Last(const tree::Sums& x) { return From(x, kWave - 1); }

  __device__ static tree::Sums Scan(tree::Sums x) {
    for (int distance = 1; distance < kWave; distance *= 2) {
      const tree::Sums earlier = From(x, Max(lane() - distance, 0));
      if (lane() >= distance) x += earlier;
    }
    return x;
  }

  // A bitonic network in which every exchange puts the lower key first, so that the keys past
  // `count`, which would be the highest, need not exist.
  __device__ static void Sort(uint64_t* keys, int32_t count) {
    const auto exchange = [&](int32_t half, int32_t mirror) {
      Sync();
      for (int32_t pair = lane(); true; pair += kWave) {
        const int32_t low = 2 * pair - (pair & (half - 1));
        if (low >= count) break;
        if (const int32_t high = low ^ mirror; high < count) {
          const uint64_t a = keys[low];
          const uint64_t b = keys[high];
          keys[low] = Min(a, b);
          keys[high] = Max(a, b);
        }
      }
    };
    for (int32_t run = 1; run < count; run *= 2) {
      exchange(run, 2 * run - 1);
      for (int32_t half = run / 2; half > 0; half /= 2) exchange(half, half);
    }
    Sync();
  }

  // Gives every lane the best of their splits.
  __device__ static tree::Split Best(tree::Split split) {
    for (int distance = 1; distance < kWave; distance *= 2) {
      split.KeepBetter(From(split, lane() ^ distance));
    }
    return split;
  }

 private:
  template <class T>
  __device__ static T From(const T& value, int source) {
    struct Words {
      uint32_t items[sizeof(T) / sizeof(uint32_t)];
    };
    auto words = BitCast<Words>(value);
#pragma unroll
    for (uint32_t& word : words.items) word = Shuffle(word, source);
    return BitCast<T>(words);
  }
};

}  // namespace graft::gpu
