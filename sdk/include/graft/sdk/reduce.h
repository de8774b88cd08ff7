// Merges a value from each of many items: on the core's threads, or in a GPU kernel.
//
//   const Least least = Reduce<Least>(context, rows, [=] GRAFT_HD(int64_t row) {
//     return Least{labels[row] < 0 ? row : Least::kNone};
//   });
//
// Items merge in order, but each device groups them its own way. So the result is the same
// everywhere if Merge is exactly associative, which floating-point addition is not: see sum.h.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "graft/buffer.h"
#include "graft/sdk/launch.h"
#include "graft/sdk/maths.h"

namespace graft {

// T{} stands for no items, and a.Merge(b) adds to `a` the items of `b`, which follow its own.
template <class T>
concept Mergeable = std::is_trivially_copyable_v<T> && requires(T a) { a.Merge(T{}); };

struct Least {
  static constexpr int64_t kNone = std::numeric_limits<int64_t>::max();
  int64_t value = kNone;
  GRAFT_HD void Merge(const Least& other) { value = Min(value, other.value); }
};

template <class T, class Body>
GRAFT_HD inline T ReduceRun(int64_t begin, int64_t end, const Body& body) {
  T total{};
  for (int64_t item = begin; item < end; ++item) total.Merge(body(item));
  return total;
}

#if defined(__CUDACC__)

inline constexpr int kReduceThreads = 256;
inline constexpr int kItemsPerReduceThread = 16;

template <class T, class Body>
__global__ void __launch_bounds__(kReduceThreads) ReduceKernel(int64_t count, Body body, T* parts) {
  __shared__ __align__(16) char bytes[kReduceThreads * sizeof(T)];
  T* totals = reinterpret_cast<T*>(bytes);
  const int thread = threadIdx.x;
  const int64_t begin = (int64_t{blockIdx.x} * kReduceThreads + thread) * kItemsPerReduceThread;
  totals[thread] = ReduceRun<T>(begin, Min(begin + kItemsPerReduceThread, count), body);
  for (int step = 1; step < kReduceThreads; step *= 2) {
    __syncthreads();
    if (thread % (2 * step) == 0) totals[thread].Merge(totals[thread + step]);
  }
  if (thread == 0) parts[blockIdx.x] = totals[0];
}

template <class T, class Body>
std::vector<T> ReduceBlocks(Context context, int64_t count, const Body& body) {
  const Buffer<T> parts(context, CeilDiv(count, kReduceThreads * kItemsPerReduceThread));
  Launch(context, ReduceKernel<T, Body>, {dim3(parts.size()), kReduceThreads}, count, body,
         parts.data());
  return parts.Download();
}

#else

template <class T, class Body>
GRAFT_VECTORISED T ReduceBlock(int64_t begin, int64_t end, const Body& shared_body) {
  const Body body = shared_body;
  const T total = ReduceRun<T>(begin, end, body);
  return T{total};  // A copy, so that the loop adds up in registers and not in the caller's memory.
}

template <class T, class Body>
std::vector<T> ReduceBlocks(Context context, int64_t count, const Body& body) {
  std::vector<T> parts(CeilDiv(count, kItemsPerTask));
  context.ParallelBlocks(count, kItemsPerTask, [&](int64_t begin, int64_t end, int) {
    parts[begin / kItemsPerTask] = ReduceBlock<T>(begin, end, body);
  });
  return parts;
}

#endif

// Waits for the device.
template <Mergeable T, class Body>
T Reduce(Context context, int64_t count, const Body& body) {
  T total{};
  for (const T& part : ReduceBlocks<T>(context, count, body)) total.Merge(part);
  return total;
}

}  // namespace graft
