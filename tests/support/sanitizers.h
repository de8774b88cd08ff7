#pragma once

namespace graft::test {

// A sanitizer has its own allocator, and reserves terabytes of addresses. So a test that measures
// or caps memory skips under one.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

}  // namespace graft::test
