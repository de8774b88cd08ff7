#include "runtime/threads.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <optional>

#include "fail.h"
#include "float_environment.h"
#include "parameters/options.h"

namespace graft {

struct Threads::Arena {
  std::optional<tbb::global_control> more_than_the_cores;
  tbb::task_arena arena;
};

Threads::Threads(int count)
    : count_(count > 0 ? count : tbb::info::default_concurrency()),
      arena_(std::make_unique<Arena>()) {
  if (count_ > kMaxThreads) Fail("{} threads: the limit is {}", count_, kMaxThreads);
  if (count_ > tbb::info::default_concurrency()) {
    arena_->more_than_the_cores.emplace(tbb::global_control::max_allowed_parallelism, count_);
  }
  arena_->arena.initialize(count_);
}

Threads::~Threads() = default;

// Workers draw steps from one counter, so uneven steps balance and a late worker costs nothing.
void Threads::ParallelFor(int64_t steps, GraftTask task, void* closure) {
  std::atomic<int64_t> next = 0;
  const auto work = [&](int worker) {
    const DefaultFloatEnvironment environment;
    for (int64_t step = next++; step < steps; step = next++) task(closure, step, worker);
  };
  const int workers = static_cast<int>(std::min<int64_t>(count_, steps));
  if (workers <= 1) {
    work(0);
    return;
  }
  arena_->arena.execute([&] {
    tbb::task_group group;
    for (int worker = 1; worker < workers; ++worker) group.run([&, worker] { work(worker); });
    group.run_and_wait([&] { work(0); });
  });
}

}  // namespace graft
