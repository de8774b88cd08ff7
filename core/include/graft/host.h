// What a host program decides for all of Graft's work: plugins, threads and where messages go.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "graft/abi/context.h"
#include "graft/registry.h"

namespace graft {

enum class LogLevel : int32_t { kInfo = GRAFT_LOG_INFO, kWarning = GRAFT_LOG_WARNING };

// The functions must not throw.
struct Host {
  std::shared_ptr<Registry> registry = Registry::Default();
  int threads = 0;  // 0 for all cores
  // If unset, warnings go to standard error.
  std::function<void(LogLevel, std::string_view message)> log = {};
  // If set, is told the seconds that each piece of work took. A GPU then waits after each.
  std::function<void(std::string_view phase, double seconds)> add_time = {};
};

struct DeviceKind {
  std::string kind;
  std::vector<std::string> names;  // by ordinal
  std::string problem;             // why there are none
};

GRAFT_API std::vector<DeviceKind> ListDevices(const Host& host = {});

}  // namespace graft
