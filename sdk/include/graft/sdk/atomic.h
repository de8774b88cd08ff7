// Lets many items add to one total. It is an integer, so their order does not matter.
#pragma once

#include <cstdint>

#include "graft/sdk/portable.h"

namespace graft {

GRAFT_HD inline void AddAtomically(int64_t& total, int64_t term) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  atomicAdd(reinterpret_cast<unsigned long long*>(&total), static_cast<unsigned long long>(term));
#else
  __atomic_fetch_add(&total, term, __ATOMIC_RELAXED);
#endif
}

}  // namespace graft
