#include "cpu/device.h"

#include <hwy/targets.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "graft/detail/memory_shares.h"

namespace graft::cpu {

std::vector<std::string> HostDevice::List() {
  // Asked once: under a hypervisor, the question takes longer than predicting a row.
  static const int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  const int64_t best = targets & -targets;
  return {std::to_string(context_.threads()) + " threads, " + hwy::TargetName(best)};
}

// Training gathers rows from all over its arrays, so large ones ask for huge pages.
void* HostDevice::Allocate(int64_t bytes, int32_t /*memory*/) {
  constexpr int64_t kCacheLine = 64;
  constexpr int64_t kHugePage = 2 << 20;
  const int64_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
  void* pointer = std::aligned_alloc(alignment, CeilDiv(bytes, alignment) * alignment);
  if (pointer == nullptr) FailForHostMemory(bytes);
  if (alignment == kHugePage) madvise(pointer, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  return pointer;
}

void HostDevice::Release(void* pointer, int32_t /*memory*/) noexcept { std::free(pointer); }

void HostDevice::Copy(void* to, const void* from, int64_t bytes) { std::memcpy(to, from, bytes); }

}  // namespace graft::cpu
