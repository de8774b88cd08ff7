// The settings that belong to no handle: the log, the verbosity and the number of threads.
#pragma once

#include <array>
#include <string_view>

#include "boundary.h"
#include "graft/host.h"

namespace graft::xgboost {

inline constexpr std::array kVersion{3, 4, 2};

// Says nothing below a verbosity of 1, and only warnings below 2. A negative one is the global one.
void Log(LogLevel level, std::string_view message, int verbosity = -1);

// With the global number of threads, unless it is given a positive one.
Host MakeHost(int64_t threads = 0);
Host MakeHost(const Config& config);

}  // namespace graft::xgboost
