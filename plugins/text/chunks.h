// Readers cut a file into chunks of whole rows, and parse the chunks in parallel.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>

#include "graft/context.h"

namespace graft::text {

constexpr int64_t kChunkBytes = 128 << 10;

// As Context::ParallelFor, but the error that it throws is the earliest in the file, whichever
// thread met one first.
template <class Task>
void ForEachChunk(const Context& context, int64_t chunks, const Task& task) {
  std::mutex mutex;
  std::atomic<int64_t> failed_chunk = chunks;
  std::exception_ptr error;
  context.ParallelFor(chunks, [&](int64_t chunk, int worker) {
    try {
      if (chunk < failed_chunk) task(chunk, worker);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (chunk > failed_chunk) return;
      failed_chunk = chunk;
      error = std::current_exception();
    }
  });
  if (error) std::rethrow_exception(error);
}

}  // namespace graft::text
