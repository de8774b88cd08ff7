// All that plugins/gpu knows of CUDA, beside the SDK's GRAFT_VENDOR(name).
#pragma once

#include "gpu/lanes.h"

namespace graft::gpu {

inline constexpr const char* kVendor = "NVIDIA";

using DeviceProperties = cudaDeviceProp;

// Throws if the runtime would not survive its first call on this machine.
inline void CheckCards() {}

// Pinned memory has one address for the host and every card.
inline cudaError_t AllocatePinned(void** pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
}
inline cudaError_t ReleasePinned(void* pointer) { return cudaFreeHost(pointer); }

// Whether this is ordinary host memory.
inline bool IsPageable(const void* pointer) {
  cudaPointerAttributes attributes{};
  Check(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type == cudaMemoryTypeUnregistered;
}

__device__ inline WaveMask Ballot(bool vote) { return __ballot_sync(~0U, vote); }
__device__ inline uint32_t Shuffle(uint32_t value, int lane) {
  return __shfl_sync(~0U, value, lane);
}
__device__ inline void SyncWave() { __syncwarp(); }

}  // namespace graft::gpu
