// The process's own settings: its log, its verbosity and its threads.
#pragma once

#include <array>
#include <string_view>

#include "boundary.h"
#include "graft/host.h"

namespace graft::xgboost {

inline constexpr std::array kVersion{3, 4, 2};

// Says nothing below a verbosity of 1, and only warnings below 2. A negative one is the process's.
void Log(LogLevel level, std::string_view message, int verbosity = -1);

// With the process's threads, unless it is given a positive number of them.
Host MakeHost(int64_t threads = 0);
Host MakeHost(const Config& config);

}  // namespace graft::xgboost
