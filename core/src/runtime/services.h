// What stands behind a GraftContext: the host's log and timer, the threads and an open device.
#pragma once

#include <memory>

#include "graft/abi/context.h"
#include "graft/device.h"
#include "graft/host.h"
#include "runtime/threads.h"

namespace graft {

class Services {
 public:
  explicit Services(const Host& host);
  Services(const Services&) = delete;
  Services& operator=(const Services&) = delete;
  ~Services() = default;

  // Makes a Device, which must not outlive this.
  std::unique_ptr<Device> MakeDevice(const Component& component) const;
  // Opens one of the component's devices, and puts it behind the context.
  void OpenDevice(const Component& component, int32_t ordinal);

  const GraftContext* context() const { return &context_; }
  Registry& registry() const { return *host_.registry; }

 private:
  static Services& Self(void* core) { return *static_cast<Services*>(core); }
  Device& device() const;
  void Log(LogLevel level, std::string_view message) const;

  Host host_;
  Threads threads_;
  GraftContext context_{};
  std::unique_ptr<Device> device_;
};

}  // namespace graft
