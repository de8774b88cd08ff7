// A block keeps two 32-bit words for each bin, in shared memory. A width says what is in them.
#pragma once

#include <cstdint>

#include "gpu/atomics.h"
#include "tree/sums.h"

namespace graft::gpu {

// Returns the word, and clears it for the next rows.
__device__ inline uint32_t Drain(uint32_t& word) {
  const uint32_t value = word;
  word = 0;
  return value;
}

// The gradient and the Hessian.
struct NarrowWidth {
  static constexpr int kFields = 2;  // that one block sums
  using Term = tree::Narrow;
  const tree::Narrow* pairs;

  __device__ Term Load(uint32_t row) const { return pairs[row]; }
  __device__ static void Add(uint32_t& first, uint32_t& second, Term term) {
    atomicAdd(&first, static_cast<uint32_t>(term.g));
    atomicAdd(&second, static_cast<uint32_t>(term.h));
  }
  __device__ static void Add(tree::Sums& sums, Term term) {
    AddGlobal(sums.g, term.g);
    AddGlobal(sums.h, term.h);
  }
  __device__ static void Flush(uint32_t& first, uint32_t& second, int field, tree::Sums& sums) {
    AddGlobal(field == 0 ? sums.g : sums.h,
              static_cast<int32_t>(Drain(field == 0 ? first : second)));
  }
};

// The two halves of the gradient, or of the Hessian, as blockIdx.y says.
struct WideWidth {
  static constexpr int kFields = 1;
  using Term = int64_t;
  const tree::Sums* pairs;

  __device__ static auto& Field(auto& sums) { return blockIdx.y == 0 ? sums.g : sums.h; }
  __device__ Term Load(uint32_t row) const { return Field(pairs[row]); }
  __device__ static void Add(uint32_t& first, uint32_t& second, Term term) {
    AddShared(first, second, term);
  }
  __device__ static void Add(tree::Sums& sums, Term term) { AddGlobal(Field(sums), term); }
  __device__ static void Flush(uint32_t& first, uint32_t& second, int, tree::Sums& sums) {
    AddGlobal(Field(sums), Join(Drain(first), Drain(second)));
  }
};

}  // namespace graft::gpu
