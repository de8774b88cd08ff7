// All that plugins/gpu knows of HIP. cuda/vendor.h says what each name is for.
#pragma once

#include "cards.h"
#include "gpu/lanes.h"

namespace graft::gpu {

using DeviceProperties = hipDeviceProp_t;

inline hipError_t AllocatePinned(void** pointer, size_t bytes) {
  return hipHostMalloc(pointer, bytes, hipHostMallocPortable | hipHostMallocMapped);
}
inline hipError_t ReleasePinned(void* pointer) { return hipHostFree(pointer); }

// HIP 5 fails for memory that it does not know. HIP 6 succeeds, and gives no device's pointer.
inline bool IsPageable(const void* pointer) {
  hipPointerAttribute_t attributes{};
  if (hipPointerGetAttributes(&attributes, pointer) != hipSuccess) (void)hipGetLastError();
  return attributes.devicePointer == nullptr;
}

#if defined(__HIP_PLATFORM_NVIDIA__)

inline constexpr const char* kVendor = "NVIDIA";

inline void CheckCards() {}

// HIP's own forms of these name no lanes, which NVIDIA's cards have required since Volta.
__device__ inline WaveMask Ballot(bool vote) { return __ballot_sync(~0U, vote); }
__device__ inline uint32_t Shuffle(uint32_t value, int lane) {
  return __shfl_sync(~0U, value, lane);
}
__device__ inline void SyncWave() { __syncwarp(); }

#else

inline constexpr const char* kVendor = "AMD";

inline void CheckCards() {
  if (HIP_VERSION_MAJOR < 6) hip::RequireCodeForEachCard(GRAFT_HIP_CARDS);
}

// Lanes 32 to 63, where there are any, take the mask's upper half.
__device__ inline WaveMask Ballot(bool vote) {
  return static_cast<WaveMask>(__ballot(vote) >> (__lane_id() & kWave));
}
__device__ inline uint32_t Shuffle(uint32_t value, int lane) { return __shfl(value, lane, kWave); }
// The lanes never part, so it is enough that nothing is moved across this point.
__device__ inline void SyncWave() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#endif

}  // namespace graft::gpu
