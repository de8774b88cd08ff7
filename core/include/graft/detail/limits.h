// The most that Graft takes of each thing. docs/reference/limits.md lists them for users.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "graft/base.h"

namespace graft {

// A column costs memory even if no row uses it. A fuzzer has a lower limit, so that whatever else
// takes much memory for few bytes stands out.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
inline constexpr int64_t kMaxColumns = 1 << 12;
#else
inline constexpr int64_t kMaxColumns = 1 << 26;
#endif
// The names of a column, or the ids of queries. A float holds every whole number up to this.
inline constexpr int32_t kMaxCodes = 1 << 24;
inline constexpr int32_t kMaxCategories = 65'535;  // in training: a bin each, and one for missing
inline constexpr int64_t kMaxClasses = 10'000;     // in training
inline constexpr int64_t kMaxOutputs = 1 << 20;
inline constexpr int32_t kMaxDepth = 10'000;
inline constexpr int64_t kMaxLineBytes = 64 << 20;
inline constexpr int32_t kMaxNesting = 64;  // of JSON and UBJSON
inline constexpr int64_t kMaxThreads = 4096;

// `what` is a plural, such as "columns".
inline void RequireAtMost(int64_t count, int64_t limit, std::string_view what) {
  if (count <= limit) return;
  throw Error("there are " + std::to_string(count) + " " + std::string(what) +
              ", and the limit is " + std::to_string(limit));
}

}  // namespace graft
