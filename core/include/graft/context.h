// The threads, the log, the device and the other ranks that the core lends to a component.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "graft/abi/context.h"
#include "graft/status.h"

namespace graft {

constexpr int64_t CeilDiv(int64_t count, int64_t step) { return (count + step - 1) / step; }

// A handle, cheap to copy. It is valid for as long as the component that was given it.
class Context {
 public:
  explicit Context(const GraftContext* context) : c_(context) {}

  int threads() const { return c_->threads; }
  int32_t device() const { return c_->device; }
  void* stream() const { return c_->stream; }
  const GraftContext* abi() const { return c_; }

  // Calls task(index, worker) for each index below `count`, and rethrows the first exception.
  // Calls that overlap have different workers, each below threads(). Loops may nest.
  template <class Task>
  void ParallelFor(int64_t count, const Task& task) const {
    struct Loop {
      const Task* task;
      std::atomic<bool> failed = false;
      std::exception_ptr error = nullptr;
    } loop{&task};
    const GraftTask step = [](void* closure, int64_t index, int32_t worker) {
      Loop& state = *static_cast<Loop*>(closure);
      try {
        if (!state.failed) (*state.task)(index, worker);
      } catch (...) {
        if (!state.failed.exchange(true)) state.error = std::current_exception();
      }
    };
    c_->parallel_for(c_->core, count, step, &loop);
    if (loop.error) std::rethrow_exception(loop.error);
  }

  // Calls task(begin, end, worker) for each block of `count` items.
  template <class Task>
  void ParallelBlocks(int64_t count, int64_t block, const Task& task) const {
    ParallelFor(CeilDiv(count, block), [&](int64_t index, int worker) {
      task(index * block, std::min(count, (index + 1) * block), worker);
    });
  }

  void Info(const std::string& text) const { c_->log(c_->core, GRAFT_LOG_INFO, text.c_str()); }
  void Warn(const std::string& text) const { c_->log(c_->core, GRAFT_LOG_WARNING, text.c_str()); }

  // Queues a copy, in any direction. Wait before reading its result on the host.
  template <class T>
  void Copy(T* to, const T* from, int64_t count) const {
    const int64_t bytes = count * int64_t{sizeof(T)};  // NOLINT(bugprone-sizeof-expression)
    if (count > 0)
      Check(c_->copy(c_->core, static_cast<void*>(to), static_cast<const void*>(from), bytes));
  }

  void Wait() const { Check(c_->wait(c_->core)); }

  // abi/context.h has the rules of these, and ranks.h easier ways to use the last.
  int rank() const { return c_->rank; }
  int ranks() const { return c_->ranks; }
  bool shares_rows() const { return ranks() > 1 && c_->split == GRAFT_BY_ROWS; }
  bool shares_columns() const { return ranks() > 1 && c_->split == GRAFT_BY_COLUMNS; }

  // `items` consist of 64-bit integers.
  template <class T>
  void SumOverRanks(T* items, int64_t count, int32_t device = GRAFT_HOST) const {
    static_assert(sizeof(T) % sizeof(uint64_t) == 0 && !std::is_floating_point_v<T>);
    constexpr int64_t kWords = sizeof(T) / 8;
    Check(c_->sum(c_->core, reinterpret_cast<uint64_t*>(items), count * kWords, device));
  }

  std::vector<std::string_view> Gather(std::string_view own) const {
    const char* all = nullptr;
    const int64_t* starts = nullptr;
    Check(c_->gather(c_->core, own.data(), std::ssize(own), &all, &starts));
    std::vector<std::string_view> parts(ranks());
    for (int at = 0; at < ranks(); ++at) parts[at] = {all + starts[at], all + starts[at + 1]};
    return parts;
  }

  // Runs `work`. If the host wants timings, also waits for the device and reports the time taken.
  template <class Work>
  void Timed(const char* phase, const Work& work) const {
    using Clock = std::chrono::steady_clock;
    if (c_->add_time == nullptr) return work();
    const Clock::time_point start = Clock::now();
    work();
    Wait();
    c_->add_time(c_->core, phase, std::chrono::duration<double>(Clock::now() - start).count());
  }

 private:
  const GraftContext* c_;
};

}  // namespace graft
