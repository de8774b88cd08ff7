// The core's threads, which it lends to every component.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "graft/abi/context.h"

namespace graft {

class Threads {
 public:
  // No thread is started until a loop needs one.
  explicit Threads(int count);
  ~Threads();

  int count() const { return count_; }
  // As GraftContext::parallel_for.
  void ParallelFor(int64_t steps, GraftTask task, void* closure);

 private:
  struct Arena;
  int count_;
  std::once_flag opened_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace graft
