// The vault: a fourth kind of device, which lets a machine with no GPU test the paths that GPUs
// take. Its memory is the host's, but its pointers are locked, so that any use of one outside this
// plugin is a crash. And a copy to the host arrives only at the next wait.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

namespace graft::vault {

// No machine maps an address with this bit.
inline constexpr uintptr_t kLock = uintptr_t{1} << 54;

inline bool IsLocked(const void* pointer) {
  return (reinterpret_cast<uintptr_t>(pointer) & kLock) != 0;
}

// Locks, or unlocks. Null stays null.
inline void* Turn(const void* pointer) {
  if (pointer == nullptr) return nullptr;
  return std::bit_cast<void*>(reinterpret_cast<uintptr_t>(pointer) ^ kLock);
}

// What a stream's handle points to.
struct Stream {
  std::atomic<int64_t> copies = 0;
  std::atomic<int64_t> allocations = 0;  // of device memory, by the Device itself
  std::atomic<int64_t> bytes_to_host = 0;
  std::atomic<int64_t> awaited = 0;  // the times that a reader of arrays has waited for it
};

}  // namespace graft::vault
