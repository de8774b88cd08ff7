#pragma once

#include <string_view>

#include "graft/host.h"

namespace graft {

// For work that would only repeat what is said elsewhere.
inline Host Silent(Host host) {
  host.log = [](LogLevel, std::string_view) {};
  return host;
}

}  // namespace graft
