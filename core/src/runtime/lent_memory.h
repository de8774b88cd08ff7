// A host's allocator, behind the ABI's allocate and release.
#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "graft/host.h"

namespace graft {

// A pool wants each block's size back. Plugins are spared that, since it is kept here.
class LentMemory {
 public:
  // The resources have the stream in use, whoever made it.
  explicit LentMemory(DeviceResources resources);

  void* Allocate(int64_t bytes);
  void Release(void* pointer) noexcept;

 private:
  DeviceResources resources_;
  std::mutex mutex_;
  std::unordered_map<void*, int64_t> sizes_;
};

}  // namespace graft
