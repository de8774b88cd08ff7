// The lanes of tree/explain/explain.h, as those of a thread's vector registers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "graft/buffer.h"
#include "graft/sdk/launch.h"

namespace graft::cpu {

template <int32_t kRows>
struct RowLanes {
  static constexpr int32_t kCount = kRows;

  template <class T>
  using Own = std::array<T, kRows>;

  // Left to itself, GCC unrolls a loop of one vector's lanes before it can be vectorised.
  template <class Body>
  static void Each(const Body& body) {
    GRAFT_INDEPENDENT_STEPS
#pragma GCC unroll 4
    for (int32_t lane = 0; lane < kRows; ++lane) body(lane);
  }

  static int64_t ScratchBytes(Context context) { return context.threads() * (int64_t{2} << 20); }

  template <class Job>
  static void Run(Context context, int64_t batches, int64_t parts, int64_t stack_size,
                  const Job& job) {
    const int64_t workers = std::min<int64_t>(context.threads(), batches * parts);
    const Buffer<float> stacks(context, workers * stack_size * kRows);
    context.ParallelFor(batches * parts, [&](int64_t index, int worker) {
      RunOne(job, index % batches, index / batches, stacks.data() + worker * stack_size * kRows);
    });
  }

 private:
  template <class Job>
  GRAFT_VECTORISED static void RunOne(const Job& shared_job, int64_t batch, int64_t part,
                                      float* stack) {
    const Job job = shared_job;  // a copy that no store can alias
    job(batch, part, stack);
  }
};

}  // namespace graft::cpu
