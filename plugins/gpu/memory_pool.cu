#include "gpu/memory_pool.h"
#include "vendor.h"

namespace graft::gpu {
namespace {

constexpr int64_t kMostKeptBytes = 64 << 20;

void* FromDriver(int64_t bytes) {
  void* pointer = nullptr;
  const auto status = GRAFT_VENDOR(Malloc)(&pointer, bytes);
  if (status != GRAFT_VENDOR(ErrorMemoryAllocation)) Check(status);
  return status == GRAFT_VENDOR(Success) ? pointer : nullptr;
}

}  // namespace

void* MemoryPool::Allocate(int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (const auto fit = kept_.lower_bound(bytes); fit != kept_.end() && fit->first <= 2 * bytes) {
    const auto [size, pointer] = *fit;
    in_use_[pointer] = size;
    kept_bytes_ -= size;
    kept_.erase(fit);
    return pointer;
  }
  if (bytes > kMostKeptBytes) Trim();  // so that what is kept does not add to the peak
  void* pointer = FromDriver(bytes);
  if (pointer == nullptr) {
    Trim();
    pointer = FromDriver(bytes);
  }
  if (pointer != nullptr) in_use_[pointer] = bytes;
  return pointer;
}

void MemoryPool::Release(void* pointer) noexcept {
  const std::scoped_lock lock(mutex_);
  const auto block = in_use_.extract(pointer);
  if (!block) return;
  const int64_t bytes = block.mapped();
  if (bytes > kMostKeptBytes) {
    (void)GRAFT_VENDOR(Free)(pointer);
    return;
  }
  if (kept_bytes_ + bytes > kMostKeptBytes) Trim();
  try {
    kept_.emplace(bytes, pointer);
    kept_bytes_ += bytes;
  } catch (const std::bad_alloc&) {
    (void)GRAFT_VENDOR(Free)(pointer);
  }
}

void MemoryPool::Trim() noexcept {
  const std::scoped_lock lock(mutex_);
  for (const auto& [bytes, pointer] : kept_) (void)GRAFT_VENDOR(Free)(pointer);
  kept_.clear();
  kept_bytes_ = 0;
}

}  // namespace graft::gpu
