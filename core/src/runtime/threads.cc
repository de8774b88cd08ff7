#include "runtime/threads.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <optional>
#include <system_error>
#include <thread>
#include <tuple>
#include <vector>

#include "float_environment.h"
#include "graft/detail/limits.h"

namespace graft {
namespace {

// Whether this process was forked from one whose pool had started. The pool's threads are then
// gone, and any lock that one held stays held, so the child never touches it.
// The thread sanitizer cannot see oneTBB's synchronisation, so it does without the pool too.
#ifdef GRAFT_NO_POOL
std::atomic<bool> pool_is_lost = true;
#else
std::atomic<bool> pool_is_lost = false;
#endif

void WatchForForks() {
  [[maybe_unused]] static const int once =
      pthread_atfork(nullptr, nullptr, [] { pool_is_lost = true; });
}

// A thread takes addresses for its stack, and for its arena of malloc's. oneTBB ends the process if
// it cannot start one, so under a cap the threads get half of the addresses.
int ThreadsThatFit() {
  constexpr rlim_t kThreadBytes = 72 << 20;
  static const rlim_t addresses = [] {
    rlimit cap{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &cap);
    return cap.rlim_cur;
  }();
  return static_cast<int>(std::clamp<rlim_t>(addresses / 2 / kThreadBytes, 1, kMaxThreads));
}

// A loop within a loop stays on its thread.
void OnNewThreads(int workers, const std::function<void(int)>& work) {
  thread_local bool within = false;
  if (within) return work(0);
  const auto run = [&](int worker) {
    within = true;
    work(worker);
    within = false;
  };
  std::vector<std::jthread> threads;
  try {
    for (int worker = 1; worker < workers; ++worker) threads.emplace_back(run, worker);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer do the same work
  }
  run(0);
}

}  // namespace

struct Threads::Arena {
  explicit Arena(int count) {
    WatchForForks();
    if (count > tbb::info::default_concurrency()) {
      more_than_the_cores.emplace(tbb::global_control::max_allowed_parallelism, count);
    }
    arena.initialize(count);
  }

  std::optional<tbb::global_control> more_than_the_cores;
  tbb::task_arena arena;
};

Threads::Threads(int count) : count_(std::min(count, ThreadsThatFit())) {
  RequireAtMost(count, kMaxThreads, "threads");
}

Threads::~Threads() {
  if (pool_is_lost) std::ignore = arena_.release();
}

// Workers draw steps from one counter, so uneven steps balance and a late worker costs nothing.
void Threads::ParallelFor(int64_t steps, GraftTask task, void* closure) {
  std::atomic<int64_t> next = 0;
  const auto work = [&](int worker) {
    const DefaultFloatEnvironment environment;
    for (int64_t step = next++; step < steps; step = next++) task(closure, step, worker);
  };
  const int workers = static_cast<int>(std::min<int64_t>(count_, steps));
  if (workers <= 1) return work(0);
  if (pool_is_lost) return OnNewThreads(workers, work);
  std::call_once(opened_, [&] { arena_ = std::make_unique<Arena>(count_); });
  // The caller may hold a lock, so while it waits it must take up no other loop's steps.
  arena_->arena.execute([&] {
    tbb::this_task_arena::isolate([&] {
      tbb::task_group group;
      for (int worker = 1; worker < workers; ++worker) group.run([&, worker] { work(worker); });
      group.run_and_wait([&] { work(0); });
    });
  });
}

}  // namespace graft
