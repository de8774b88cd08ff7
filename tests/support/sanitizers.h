#pragma once

namespace graft::test {

// A sanitizer has its own allocator, and reserves terabytes of addresses. So a test that measures
// or caps memory skips under one.
#ifdef GRAFT_SANITIZED
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

}  // namespace graft::test
