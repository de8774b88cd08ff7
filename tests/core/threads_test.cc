// The parallel loop that a Context lends to components.
#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <latch>
#include <thread>
#include <vector>

#include "graft/runtime.h"

namespace graft::test {
namespace {

constexpr int kThreads = 5;

class ParallelLoops : public testing::Test {
 protected:
  // Each step once, and no worker's number in two places at a time.
  void Check(int64_t steps) const {
    std::vector<int> visits(steps);
    std::vector<std::atomic<int>> users(kThreads);
    runtime_.context().ParallelFor(steps, [&](int64_t step, int worker) {
      EXPECT_EQ(++users.at(worker), 1);
      ++visits[step];
      --users[worker];
    });
    EXPECT_THAT(visits, testing::Each(1));
  }

  const Runtime runtime_{"cpu", {.threads = kThreads}};
};

TEST_F(ParallelLoops, OfAnyLengthMayFollowOneAnother) {
  for (int loop = 0; loop < 20'000; ++loop) Check(loop % 23);
}

TEST_F(ParallelLoops, MayNest) {
  runtime_.context().ParallelFor(500, [&](int64_t step, int) { Check(step % 23); });
}

TEST_F(ParallelLoops, MayBeStartedByMoreThreadsThanTheyHave) {
  std::vector<std::jthread> callers(2 * kThreads);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int loop = 0; loop < 500; ++loop) Check(loop % 23);
    });
  }
}

// A loop that had too few threads would never end.
TEST_F(ParallelLoops, GetEveryThreadAfterAPauseOfAnyLength) {
  for (int pause = 0; pause < 1000; pause += 10) {
    std::this_thread::sleep_for(std::chrono::microseconds(pause));
    std::latch together(kThreads);
    std::vector<int> workers(kThreads);
    runtime_.context().ParallelFor(kThreads, [&](int64_t step, int worker) {
      workers[step] = worker;
      together.arrive_and_wait();
    });
    EXPECT_THAT(workers, testing::UnorderedElementsAre(0, 1, 2, 3, 4));
  }
}

}  // namespace
}  // namespace graft::test
