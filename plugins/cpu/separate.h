// A stable partition of a strip's rows, a vector at a time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace graft::cpu {

inline constexpr size_t kSeparateSlack = 16;

// Moves the offsets whose mark is 1 before those whose mark is 0, and returns how many they are.
// `spare` has room for `count` and kSeparateSlack more.
size_t Separate(uint16_t* offsets, const uint8_t* marks, size_t count, uint16_t* spare);

}  // namespace graft::cpu
