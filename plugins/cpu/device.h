// The host as a Device.
#pragma once

#include <string>
#include <vector>

#include "graft/context.h"
#include "graft/device.h"

namespace graft::cpu {

class HostDevice : public Device {
 public:
  static constexpr bool kHostMemory = true;

  explicit HostDevice(Context context) : context_(context) {}

  std::vector<std::string> List() override;
  void* Open(int32_t /*ordinal*/, void* /*stream*/) override { return nullptr; }
  void* Allocate(int64_t bytes, int32_t memory) override;
  void Release(void* pointer, int32_t memory) noexcept override;
  void Copy(void* to, const void* from, int64_t bytes) override;
  void Wait() override {}

 private:
  Context context_;
};

}  // namespace graft::cpu
