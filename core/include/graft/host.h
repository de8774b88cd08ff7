// What a host program decides for all of Graft's work: plugins, threads, messages, memory, ranks.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "graft/abi/context.h"
#include "graft/registry.h"
#include "graft/team.h"

namespace graft {

enum class LogLevel : int32_t { kInfo = GRAFT_LOG_INFO, kWarning = GRAFT_LOG_WARNING };

// What a host lends of one device. Graft makes its own of whatever is left empty. It all must last
// until every Booster, Scorer and Dataset that used it has gone: a Dataset keeps its bins.
struct DeviceResources {
  void* stream = nullptr;  // a cudaStream_t or a hipStream_t, on which all work is then queued

  // Both or neither. Every byte of the device's memory then comes from here, aligned to 64 bytes.
  // They are ordered by `stream`, as cudaMallocAsync and cudaFreeAsync are, and may be called from
  // several threads at once. Only `allocate` may throw.
  std::function<void*(int64_t bytes, void* stream)> allocate = {};
  std::function<void(void* pointer, int64_t bytes, void* stream)> release = {};
};

// `log` and `add_time` may be called from any thread, and must not throw.
struct Host {
  std::shared_ptr<Registry> registry = Registry::Default();
  int threads = 0;  // 0 for this rank's share of the cores, within a container's quota
  // If unset, warnings go to standard error.
  std::function<void(LogLevel, std::string_view message)> log = {};
  // If set, is told the seconds that each piece of work took. A GPU then waits after each.
  std::function<void(std::string_view phase, double seconds)> add_time = {};
  // If set, is asked each time that a device is opened.
  std::function<DeviceResources(std::string_view kind, int32_t ordinal)> lend = {};
  Team team = {};
};

struct DeviceKind {
  std::string kind;
  std::vector<std::string> names;  // by ordinal
  std::string problem;             // why there are none
  bool gpu = false;                // whether its memory is its own, so that device=gpu may pick it
};

// Sorted by kind. A vendor whose runtime or driver is missing has a `problem`, and stops no other.
GRAFT_API std::vector<DeviceKind> ListDevices(const Host& host = {});

}  // namespace graft
