#pragma once

#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "graft/base.h"

namespace graft::command {

// Throws, with the first difference. `item` names one value, and `other` the reference.
template <class T>
void RequireSameBits(const std::vector<T>& values, const std::vector<T>& reference,
                     const char* item, const char* other) {
  if (values.size() != reference.size()) {
    throw Error(fmt::format("there are {} {}s, against {}", values.size(), item, reference.size()));
  }
  for (size_t at = 0; at < values.size(); ++at) {
    const T a = values[at];
    const T b = reference[at];
    if (std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b)) continue;
    throw Error(fmt::format("{} {} is {}, which differs from {}, {}", item, at, a, other, b));
  }
}

}  // namespace graft::command
