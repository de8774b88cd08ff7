// Device: a kind of processor, with its memory and its queue of work.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace graft {

// 1. List names the devices of this kind. It throws, with the reason, if there is no driver.
// 2. Open binds the instance to one of them.
// 3. Components reach the other methods through their Context, from any thread.
//
// A subclass states `static constexpr bool kHostMemory`. abi/context.h has each method's contract.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::vector<std::string> List() = 0;
  // Returns the stream on which work is queued: the host's, or if that is null, its own.
  virtual void* Open(int32_t ordinal, void* stream) = 0;
  virtual void* Allocate(int64_t bytes, int32_t memory) = 0;
  virtual void Release(void* pointer, int32_t memory) noexcept = 0;
  virtual void Copy(void* to, const void* from, int64_t bytes) = 0;
  virtual void Wait() = 0;
};

}  // namespace graft
