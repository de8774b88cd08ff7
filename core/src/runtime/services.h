// What stands behind a GraftContext: the host's log and timer, the threads, a device and the ranks.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graft/abi/context.h"
#include "graft/buffer.h"
#include "graft/device.h"
#include "graft/host.h"
#include "runtime/lent_memory.h"
#include "runtime/threads.h"

namespace graft {

class Services {
 public:
  explicit Services(const Host& host);
  Services(const Services&) = delete;
  Services& operator=(const Services&) = delete;
  ~Services() = default;

  // Never throws for a kind that cannot be used: the result says why.
  DeviceKind Survey(const std::string& kind) const;
  // Opens a device, and puts it behind the context. If this throws, another may be tried.
  void OpenDevice(std::string_view kind, int32_t ordinal);

  const GraftContext* context() const { return &context_; }
  // The same, with no other ranks.
  const GraftContext* alone() const { return &alone_; }
  int32_t local_rank() const;
  const std::string& description() const { return description_; }
  const Host& host() const { return host_; }
  Registry& registry() const { return *host_.registry; }

 private:
  static Services& Self(void* core) { return *static_cast<Services*>(core); }
  // It must not outlive this.
  std::unique_ptr<Device> MakeDevice(const Component& component) const;
  Device& device() const;
  LentMemory* Lent(int32_t memory);
  void Log(LogLevel level, std::string_view message) const;
  void JoinTeam();
  void SumOverRanks(uint64_t* words, int64_t count, int32_t device);

  Host host_;
  Threads threads_;
  GraftContext context_{};
  GraftContext alone_{};
  std::string kind_;
  std::unique_ptr<Device> device_;
  std::string description_;
  std::optional<LentMemory> lent_;
  std::optional<Buffer<uint64_t>> staged_words_;  // pinned
};

}  // namespace graft
