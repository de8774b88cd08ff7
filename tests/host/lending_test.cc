// A host's own stream and allocator.
#include <map>
#include <mutex>
#include <new>
#include <numeric>

#include "graft/runtime.h"
#include "support/errors.h"
#include "training/training.h"
#include "vault/vault.h"

namespace graft::test {
namespace {

// Stands in for a host's pool. Its memory and its stream come from a Runtime of its own.
class CountingAllocator {
 public:
  explicit CountingAllocator(const std::string& device) : owner_(device) {}

  DeviceResources Lend() {
    const GraftContext* owner = owner_.context().abi();
    return {owner->stream,
            [=, this](int64_t bytes, void* stream) {
              const std::scoped_lock lock(mutex_);
              EXPECT_EQ(stream, owner->stream);
              if (calls++ == failing_call) throw std::bad_alloc();
              void* pointer = nullptr;
              Check(owner->allocate(owner->core, bytes, GRAFT_DEVICE_MEMORY, &pointer));
              blocks_[pointer] = bytes;
              peak = std::max(peak, held += bytes);
              return pointer;
            },
            [=, this](void* pointer, int64_t bytes, void* stream) {
              const std::scoped_lock lock(mutex_);
              EXPECT_EQ(stream, owner->stream);
              EXPECT_EQ(std::exchange(blocks_[pointer], 0), bytes);
              held -= bytes;
              owner->release(owner->core, pointer, GRAFT_DEVICE_MEMORY);
            }};
  }

  void* stream() const { return owner_.context().stream(); }

  int64_t calls = 0;
  int64_t held = 0;
  int64_t peak = 0;
  int64_t failing_call = -1;

 private:
  Runtime owner_;
  std::mutex mutex_;
  std::map<void*, int64_t> blocks_;
};

class Lending : public TrainingTest {
 protected:
  void Lend(CountingAllocator& allocator) {
    host_.lend = [&](std::string_view kind, int32_t) {
      return kind == device() ? allocator.Lend() : DeviceResources();
    };
  }

  // Bins, trains, scores and predicts.
  Model UseEverything(const Table& table) const {
    const Dataset data = ToDataset(table);
    Booster booster(data, On("objective=binary:logistic eval_metric=auc,logloss"), host_);
    booster.AddValidation("valid", data);
    Model model = booster.Train({.rounds = 2});
    Predict(model, table);
    return model;
  }

  const Table table_ = Generate(
      {.kinds = {{.count = 5}, {.values = 30, .categorical = true}, {.count = 9, .missing = 0.98}},
       .classes = 2});
};
GRAFT_ON_EACH_GPU(Lending);

TEST_P(Lending, PutsEveryDeviceByteThroughTheAllocatorAndGivesItBack) {
  const Model expected = UseEverything(table_);
  CountingAllocator allocator(device());
  Lend(allocator);
  EXPECT_TRUE(SameFile(UseEverything(table_), expected));
  EXPECT_GT(allocator.peak, 2 * 5000 * 15 * 4) << "less than the raw values of the two sets";
  EXPECT_EQ(allocator.held, 0);
  if (device() != "vault") return;
  // The vault counts all that its Devices allocate on a stream, the allocator's own included.
  const auto& stream = *static_cast<vault::Stream*>(allocator.stream());
  EXPECT_EQ(stream.allocations, allocator.calls);
  EXPECT_GT(stream.copies, 0);
}

TEST_P(Lending, HoldsOnlyTheBinsOnceABoosterHasGone) {
  CountingAllocator allocator(device());
  Lend(allocator);
  {
    const Dataset data = ToDataset(table_);
    Train(data, "");
    EXPECT_GT(allocator.held, 0);
    EXPECT_LT(allocator.held, 5000 * 15 * 4);
  }
  EXPECT_EQ(allocator.held, 0);
}

TEST_P(Lending, EndsInAnErrorAndLosesNothingWhereverTheAllocatorFails) {
  CountingAllocator allocator(device());
  Lend(allocator);
  UseEverything(table_);
  const int64_t calls = allocator.calls;
  for (allocator.failing_call = 0; allocator.failing_call < calls; ++allocator.failing_call) {
    allocator.calls = 0;
    EXPECT_THAT([&] { UseEverything(table_); }, FailsWith("the host's allocator refused"));
    ASSERT_EQ(allocator.held, 0) << "after call " << allocator.failing_call;
  }
}

TEST_P(Lending, TakesAStreamAloneAndLeavesItOpen) {
  const Runtime owner(device());
  host_.lend = [&](std::string_view, int32_t) { return DeviceResources{owner.context().stream()}; };
  EXPECT_EQ(Runtime(device(), host_).context().stream(), owner.context().stream());
  EXPECT_THAT(Fit({{{1, 2}}, {{3, 5}}}), AreNear({3, 5}));
  EXPECT_NO_THROW(owner.context().Wait());
}

TEST_P(Lending, RefusesAnAllocatorThatCannotWork) {
  DeviceResources resources{.allocate = [](int64_t, void*) { return nullptr; }};
  host_.lend = [&](std::string_view, int32_t) { return resources; };
  EXPECT_THAT([&] { Train(table_, ""); }, FailsWith("both"));
  resources.release = [](void*, int64_t, void*) {};
  EXPECT_THAT([&] { Train(table_, ""); }, FailsWith("refused"));
  alignas(64) char bytes[2]{};
  resources.allocate = [&](int64_t, void*) { return &bytes[1]; };
  EXPECT_THAT([&] { Train(table_, ""); }, FailsWith("align", "64"));
  host_.lend = [](std::string_view, int32_t) -> DeviceResources { throw std::range_error("mine"); };
  EXPECT_THAT([&] { Train(table_, ""); }, FailsWith("would not lend", "mine"));
}

TEST_P(Lending, NeverHoldsAllOfALargeSparseMatrixBesideItsBins) {
  constexpr int64_t kRows = 200'000;
  constexpr int32_t kEach = 90;
  std::vector<int64_t> offsets = {0};
  std::vector<int32_t> indices;
  std::vector<float> labels;
  for (int64_t row = 0; row < kRows; ++row) {
    const auto phase = static_cast<int32_t>(row * row % 31);
    for (int32_t entry = 0; row % 1000 != 0 && entry < kEach; ++entry)
      indices.push_back(31 * entry + (phase + entry) % 31);
    offsets.push_back(std::ssize(indices));
    labels.push_back(static_cast<float>(phase % 7));
  }
  const std::vector<float> values(indices.size(), 1);
  CountingAllocator allocator(device());
  const Dataset data =
      Dataset::Csr(offsets, indices, values, 31 * kEach, {.labels = {labels.data(), kRows}});
  Lend(allocator);
  const Model model = Train(data, "max_depth=3");
  EXPECT_TRUE(SameFile(model, Booster(data, {{"max_depth", "3"}}, host_).Train({.rounds = 1})));
  EXPECT_GT(model.trees[0].nodes(), 3);
  EXPECT_LT(allocator.peak, 11 * std::ssize(values)) << "an entry is 8 bytes raw, and 4 binned";
}

}  // namespace
}  // namespace graft::test
