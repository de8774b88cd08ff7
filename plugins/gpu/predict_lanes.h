// The lanes of tree/explain/explain.h, as the threads of a wave.
#pragma once

#include <algorithm>
#include <cstdint>

#include "graft/buffer.h"
#include "vendor.h"

namespace graft::gpu {

inline constexpr int kMostLaneWaves = 4;  // in a block

// A block's waves take neighbouring batches of one part, and so read the same splits. Their stacks
// are in shared memory, or else in `stacks`.
template <class Job, bool kShared>
__global__ void __launch_bounds__(kMostLaneWaves* kWave)
    LaneKernel(Job job, int64_t batches, int64_t count, int64_t stack_floats, float* stacks) {
  extern __shared__ float lane_stacks[];
  const int wave = threadIdx.x / kWave;
  const int64_t waves = blockDim.x / kWave;
  const int64_t first = blockIdx.x * waves + wave;
  float* stack = kShared ? lane_stacks + wave * stack_floats : stacks + first * stack_floats;
  for (int64_t index = first; index < count; index += gridDim.x * waves) {
    job(index % batches, index / batches, stack);
  }
}

struct RowLanes {
  static constexpr int32_t kCount = kWave;

  template <class T>
  struct Own {
    GRAFT_HD T& operator[](int32_t /*lane*/) { return value; }
    T value;
  };

  template <class Body>
  __device__ static void Each(const Body& body) {
    body(static_cast<int32_t>(threadIdx.x % kWave));
  }

  static int64_t ScratchBytes(Context /*context*/) { return int64_t{512} << 20; }

  template <class Job>
  static void Run(Context context, int64_t batches, int64_t parts, int64_t stack_size,
                  const Job& job) {
    constexpr int64_t kMostBlocks = 1 << 20;
    const int64_t count = batches * parts;
    const int64_t floats = stack_size * kWave;
    const int64_t bytes = floats * sizeof(float);
    // Larger stacks would leave too few waves on a processor to hide their waits for the splits.
    if (bytes <= kSharedBytes / 2) {
      const int waves = bytes * kMostLaneWaves <= kSharedBytes ? kMostLaneWaves : 2;
      const Grid grid{dim3(std::min(CeilDiv(count, waves), kMostBlocks)), waves * kWave,
                      static_cast<int>(waves * bytes)};
      Launch(context, LaneKernel<Job, true>, grid, job, batches, count, floats, nullptr);
    } else {
      const int64_t blocks = std::min(CeilDiv(count, kMostLaneWaves),
                                      CeilDiv(ScratchBytes(context), kMostLaneWaves * bytes));
      const Buffer<float> stacks(context, blocks * kMostLaneWaves * floats);
      Launch(context, LaneKernel<Job, false>, {dim3(blocks), kMostLaneWaves * kWave}, job, batches,
             count, floats, stacks.data());
    }
  }
};

}  // namespace graft::gpu
