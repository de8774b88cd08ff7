// All that plugins/gpu knows of CUDA.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "graft/sdk/launch.h"

// The vendor's name for a function, type or constant of its runtime: VENDOR(StreamCreate).
#define VENDOR(name) cuda##name

namespace graft::gpu {

inline constexpr const char* kVendor = "NVIDIA";

// The threads that run in step, and a bit for each.
inline constexpr int kWave = 32;
using WaveMask = uint32_t;

// What a block may use on every card of the vendor's that Graft supports.
inline constexpr int kSharedBytes = 64 << 10;

using DeviceProperties = cudaDeviceProp;
inline constexpr auto kProcessorCountAttribute = cudaDevAttrMultiProcessorCount;

inline cudaError_t AllocatePinned(void** pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
}
inline cudaError_t ReleasePinned(void* pointer) { return cudaFreeHost(pointer); }

inline bool IsPageable(const void* pointer) {
  cudaPointerAttributes attributes{};
  Check(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type == cudaMemoryTypeUnregistered;
}

// Every thread of the wave must call these.
__device__ inline WaveMask Ballot(bool vote) { return __ballot_sync(~0U, vote); }
template <class T>
__device__ T Shuffle(T value, int lane) {
  return __shfl_sync(~0U, value, lane);
}
__device__ inline void SyncWave() { __syncwarp(); }

__device__ inline int CountLanes(WaveMask mask) { return __popc(mask); }

}  // namespace graft::gpu
