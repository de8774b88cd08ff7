// Checks an index, and searches for one. Both also run on a GPU.
#pragma once

#include <cstdint>

namespace graft {

// Whether a label or a category's code is one of 0 .. count - 1.
constexpr bool IsIndex(float value, int64_t count) {
  return value >= 0 && value < static_cast<float>(count) &&
         value == static_cast<float>(static_cast<int64_t>(value));
}

// The first index in [begin, end) at which `holds` is false. It must be true of all before that.
template <class Index, class Predicate>
constexpr Index PartitionPoint(Index begin, Index end, const Predicate& holds) {
  while (begin < end) {
    const Index middle = begin + (end - begin) / 2;
    if (holds(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

}  // namespace graft
