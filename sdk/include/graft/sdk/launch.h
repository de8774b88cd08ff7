// Runs one function body over many items: on the core's threads, or as a GPU kernel.
//
//   ForEach(context, rows, [=] GRAFT_HD(int64_t row) { out[row] = 2 * in[row]; });
//
// ForEachBatch calls body(first, count) for runs of up to kBatchItems. It is for work with a loop
// inside each item, which vectorises only if the loop over items is the innermost.
//
// Vendors' names appear here, in reduce.h and sort.h, and in each backend's vendor.h.
#pragma once

#include <cstdint>
#include <string>

#include "graft/context.h"
#include "graft/sdk/portable.h"

#if defined(__CUDACC__)
#include <cuda_runtime.h>

namespace graft {

inline cudaStream_t StreamOf(Context context) {
  return static_cast<cudaStream_t>(context.stream());
}

inline void Check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // so that the next call does not report it again
  throw Error(std::string("CUDA: ") + cudaGetErrorString(status));
}

struct Grid {
  dim3 blocks;
  int threads = 256;
  int shared_bytes = 0;
};

// Queues a kernel on the context's stream. An empty grid does nothing.
template <class... Parameters, class... Arguments>
void Launch(Context context, void (*kernel)(Parameters...), Grid grid,
            const Arguments&... arguments) {
  constexpr int kSharedBytesWithoutAsking = 32 << 10;
  if (grid.blocks.x == 0 || grid.blocks.y == 0) return;
  Check(cudaSetDevice(context.device()));
  if (grid.shared_bytes > kSharedBytesWithoutAsking) {
    Check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               grid.shared_bytes));
  }
  kernel<<<grid.blocks, grid.threads, grid.shared_bytes, StreamOf(context)>>>(arguments...);
  Check(cudaGetLastError());
}

template <class Body>
__global__ void ForEachKernel(int64_t count, Body body) {
  const int64_t item = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (item < count) body(item);
}

template <class Body>
void ForEach(Context context, int64_t count, const Body& body) {
  constexpr int kThreads = 256;
  Launch(context, ForEachKernel<Body>, {dim3(CeilDiv(count, kThreads)), kThreads}, count, body);
}

inline constexpr int kBatchItems = 1;

template <class Body>
void ForEachBatch(Context context, int64_t count, const Body& body) {
  ForEach(context, count, [=] GRAFT_HD(int64_t item) { body(item, 1); });
}

}  // namespace graft

#else

// Compiles a function for several instruction sets, and picks one when the plugin is loaded.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define GRAFT_VECTORISED \
  __attribute__((flatten, target_clones("arch=x86-64-v4", "avx2", "default")))
#define GRAFT_INDEPENDENT_STEPS _Pragma("GCC ivdep")
#else
#define GRAFT_VECTORISED
#define GRAFT_INDEPENDENT_STEPS
#endif

namespace graft {

inline constexpr int64_t kItemsPerTask = 1 << 14;

template <class Body>
GRAFT_VECTORISED void ForEachInBlock(int64_t begin, int64_t end, const Body& shared_body) {
  const Body body = shared_body;  // a copy that no store can alias
  GRAFT_INDEPENDENT_STEPS
  for (int64_t item = begin; item < end; ++item) body(item);
}

template <class Body>
void ForEach(Context context, int64_t count, const Body& body) {
  context.ParallelBlocks(count, kItemsPerTask, [&](int64_t begin, int64_t end, int) {
    ForEachInBlock(begin, end, body);
  });
}

inline constexpr int kBatchItems = 512;

template <class Body>
GRAFT_VECTORISED void RunBatch(int64_t first, int64_t count, const Body& shared_body) {
  const Body body = shared_body;
  body(first, count);
}

template <class Body>
void ForEachBatch(Context context, int64_t count, const Body& body) {
  context.ParallelBlocks(count, kBatchItems, [&](int64_t begin, int64_t end, int) {
    RunBatch(begin, end - begin, body);
  });
}

}  // namespace graft

#endif
