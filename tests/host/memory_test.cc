// Memory holds what is copied to it and comes back, and a host outlives running out of it.
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <numeric>
#include <thread>

#include "graft/buffer.h"
#include "graft/runtime.h"
#include "support/errors.h"
#include "support/sanitizers.h"
#include "training/training.h"

namespace graft::test {
namespace {

int64_t HeapInUse() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<int64_t>(heap.uordblks + heap.hblkhd);
}

// What the process has mapped. That takes in a GPU's memory, which has addresses here too.
int64_t AddressesInUse() {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

using Memory = TrainingTest;
GRAFT_ON_EACH_DEVICE(Memory);

// A GPU takes a large array in chunks, of which the last is short here.
TEST_P(Memory, HoldsALargeArrayThatGoesThereAndBack) {
  const Runtime runtime(device(), host_);
  std::vector<int32_t> values(11'000'003);
  for (const int32_t first : {1, 7}) {
    std::iota(values.begin(), values.end(), first);
    EXPECT_TRUE(Buffer<int32_t>(runtime.context(), values).Download() == values);
  }
}

TEST_P(Memory, DoesNotGrowOverAThousandCyclesOfTrainingAndFreeing) {
  if (kSanitized) GTEST_SKIP() << "the sanitizer looks for leaks itself";
  const Table table = Mixed(200);
  // A thread's cache of freed blocks counts as in use, until the thread ends.
  const auto cycles = [&](int count) {
    const std::jthread worker([&] {
      while (count-- > 0) Predict(Train(table, "max_depth=2 nthread=1"), table);
    });
  };
  cycles(50);
  const int64_t heap = HeapInUse();
  const int64_t addresses = AddressesInUse();
  cycles(1000);
  EXPECT_LT(HeapInUse() - heap, 16 * 1000) << "the least that one block a cycle would take";
  EXPECT_LT(AddressesInUse() - addresses, 4096 * 1000);
}

TEST(HostMemory, ThatRunsOutAtAnyPointIsAnErrorAndTheHostCanTrainAgain) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer needs more addresses";
  const Table table = Mixed(100'000);
  const auto train = [&](const Dataset& data) {
    return Booster(data, Parse("nthread=1")).Train({.rounds = 2});
  };
  mallopt(M_MMAP_THRESHOLD, 64 << 10);  // so that what is freed leaves no spare addresses
  const Model expected = train(ToDataset(table));
  rlimit usual{};
  getrlimit(RLIMIT_AS, &usual);
  int failures = 0;
  for (bool fails = true; fails; failures += fails ? 1 : 0) {
    const Dataset data = ToDataset(table);
    const rlimit cap{static_cast<rlim_t>(AddressesInUse() + (failures + 1) * (256 << 10)),
                     usual.rlim_max};
    setrlimit(RLIMIT_AS, &cap);
    const GraftStatus status = Guard([&] { train(data); });
    setrlimit(RLIMIT_AS, &usual);
    fails = status.code != GRAFT_OK;
    if (fails) {
      ASSERT_THAT(status.message, testing::HasSubstr("out of host memory"));
    }
    ASSERT_TRUE(SameFile(train(data), expected));
  }
  EXPECT_GT(failures, 3);
}

using GpuMemory = TrainingTest;
GRAFT_ON_DEVICES(GpuMemory, "cuda", "hip");

TEST_P(GpuMemory, ThatRunsOutIsAnErrorThatSaysWhatWasNeededAndSuggestsPages) {
  const Runtime runtime(device());
  EXPECT_THAT([&] { const Buffer<char> terabytes(runtime.context(), int64_t{1} << 42); },
              FailsWith("out of GPU memory: 4194304 MiB more were needed", "are free", "pages"));
  EXPECT_TRUE(SameFile(Train(Grid(), ""), Train(Grid(), "device=cpu")));
}

}  // namespace
}  // namespace graft::test
