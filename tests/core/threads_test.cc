// The parallel loop that a Context lends to components.
#include <gmock/gmock.h>

#include <atomic>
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

}  // namespace
}  // namespace graft::test
