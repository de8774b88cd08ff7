// Atomic additions of signed 64-bit integers.
#pragma once

#include <cstdint>

#include "vendor.h"

namespace graft::gpu {

__device__ inline void AddGlobal(int64_t& sum, int64_t term) {
  if (term != 0) atomicAdd(reinterpret_cast<unsigned long long*>(&sum), term);
}

// Shared memory adds only 32 bits natively. The thread whose addition wraps the low half carries.
__device__ inline void AddShared(uint32_t& low, uint32_t& high, int64_t term) {
  const auto low_term = static_cast<uint32_t>(term);
  const uint32_t carry = atomicAdd(&low, low_term) > ~low_term ? 1 : 0;
  atomicAdd(&high, static_cast<uint32_t>(term >> 32) + carry);
}

__device__ inline int64_t Join(uint32_t low, uint32_t high) {
  return static_cast<int64_t>(uint64_t{high} << 32 | low);
}

}  // namespace graft::gpu
