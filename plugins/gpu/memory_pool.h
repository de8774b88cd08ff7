// A card's memory, with small blocks kept for reuse so that a round need not call the driver. All
// work is on one stream, so a block's next user is queued behind its last.
//
// The vendors' own pools are not used: some drivers lack them, and AMD's have open reports of
// corruption.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <unordered_map>

namespace graft::gpu {

// The caller makes the card current. Any thread may call.
class MemoryPool {
 public:
  // Null if the card is full.
  void* Allocate(int64_t bytes);
  void Release(void* pointer) noexcept;
  // Gives the kept blocks back to the driver, which waits for their work.
  void Trim() noexcept;

 private:
  std::recursive_mutex mutex_;
  std::unordered_map<void*, int64_t> in_use_;
  std::multimap<int64_t, void*> kept_;
  int64_t kept_bytes_ = 0;
};

}  // namespace graft::gpu
