// Kernels see waves of 32 lanes on all hardware, so their logic never depends on its width. Where
// 64 threads run in step, each half is a wave, and the vendor's header keeps the halves apart.
#pragma once

#include <cstdint>

#include "graft/sdk/launch.h"

namespace graft::gpu {

inline constexpr int kWave = 32;
using WaveMask = uint32_t;  // a bit a lane

__device__ inline int CountLanes(WaveMask mask) { return __popc(mask); }

// Each vendor.h defines these. Every lane of a wave must call them together, in a block whose
// threads are numbered along x alone.

__device__ inline WaveMask Ballot(bool vote);
// The value that another lane of this wave gives.
__device__ inline uint32_t Shuffle(uint32_t value, int lane);
// Makes what each lane has written visible to the others.
__device__ inline void SyncWave();

}  // namespace graft::gpu
