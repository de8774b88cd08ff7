// Where a compressed matrix has its entries. A line is a row of CSR, or a column of CSC.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string>

#include "graft/page_view.h"
#include "graft/sdk/reduce.h"
#include "graft/sdk/sort.h"

namespace graft::arrays {

// In the device's memory.
struct Pattern {
  const int64_t* offsets;  // where each line starts, and the end
  const int32_t* indices;  // each entry's place in its line
  int64_t lines;
  int64_t extent;  // the places in a line
  int64_t entries;

  GRAFT_HD int64_t LineOf(int64_t entry) const {
    return PartitionPoint(int64_t{0}, lines,
                          [&](int64_t line) { return offsets[line + 1] <= entry; });
  }
};

// The same search, for a message.
inline int64_t FetchLineOf(Context context, const Pattern& pattern, int64_t entry) {
  return FindFirst(context, pattern.lines,
                   [=] GRAFT_HD(int64_t line) { return pattern.offsets[line + 1] > entry; });
}

struct Terms {
  std::string format;
  std::string line;
  std::string places;
};

// Throws unless the pattern is safe to walk.
inline void CheckPattern(Context context, const Pattern& pattern, const Terms& terms) {
  using std::to_string;
  if (Fetch(context, pattern.offsets) != 0 ||
      Fetch(context, pattern.offsets + pattern.lines) != pattern.entries) {
    throw Error(terms.format + " offsets must run from 0 to the number of values, " +
                to_string(pattern.entries));
  }
  const int64_t fall = FindFirst(context, pattern.lines, [=] GRAFT_HD(int64_t line) {
    return pattern.offsets[line] > pattern.offsets[line + 1];
  });
  if (fall != Least::kNone) {
    throw Error(terms.format + " offsets do not rise at " + terms.line + " " + to_string(fall));
  }
  const int64_t stray = FindFirst(context, pattern.entries, [=] GRAFT_HD(int64_t entry) {
    return pattern.indices[entry] < 0 || pattern.indices[entry] >= pattern.extent;
  });
  if (stray != Least::kNone) {
    throw Error(terms.format + " " + terms.line + " " +
                to_string(FetchLineOf(context, pattern, stray)) + " has the index " +
                to_string(Fetch(context, pattern.indices + stray)) + ", but there are " +
                to_string(pattern.extent) + " " + terms.places);
  }
}

// The first entry whose index is not above the one before it in its line, or Least::kNone.
inline int64_t FirstOutOfOrder(Context context, const Pattern& pattern) {
  return FindFirst(context, pattern.entries, [=] GRAFT_HD(int64_t entry) {
    return entry > 0 && pattern.indices[entry] <= pattern.indices[entry - 1] &&
           pattern.offsets[pattern.LineOf(entry)] != entry;
  });
}

struct Compressed {
  Buffer<int64_t> offsets;
  Buffer<int32_t> indices;
  Buffer<float> values;
};

// Makes CSR of CSC, or the reverse, by a stable sort of the entries on their indices. So the new
// lines are in order, whatever the old ones were. Turns `pattern` into that of the result.
inline Compressed Transpose(Context context, Pattern& pattern, const float* values) {
  const Pattern from = pattern;
  const int shift = std::countl_zero(static_cast<uint64_t>(from.extent) | 1);
  if (from.entries >> shift != 0 || from.lines > std::numeric_limits<int32_t>::max()) {
    throw Error("the matrix is too large to be sorted: give it as CSR, with rising indices");
  }
  Buffer<uint64_t> sorted(context, from.entries);
  uint64_t* keys = sorted.data();  // the index above, and the entry's number below
  ForEach(context, from.entries, [=] GRAFT_HD(int64_t entry) {
    keys[entry] = static_cast<uint64_t>(from.indices[entry]) << shift | entry;
  });
  {
    Buffer<uint64_t> spare(context);
    Sort(context, sorted, spare, shift);
    keys = sorted.data();
  }

  Compressed to{Buffer<int64_t>(context, from.extent + 1), Buffer<int32_t>(context, from.entries),
                Buffer<float>(context, from.entries)};
  int64_t* offsets = to.offsets.data();
  int32_t* indices = to.indices.data();
  float* moved = to.values.data();
  ForEach(context, from.extent + 1, [=] GRAFT_HD(int64_t line) {
    offsets[line] = PartitionPoint(int64_t{0}, from.entries, [&](int64_t at) {
      return static_cast<int64_t>(keys[at] >> shift) < line;
    });
  });
  ForEach(context, from.entries, [=] GRAFT_HD(int64_t at) {
    const auto entry = static_cast<int64_t>(keys[at] & ((uint64_t{1} << shift) - 1));
    indices[at] = static_cast<int32_t>(from.LineOf(entry));
    moved[at] = values[entry];
  });
  pattern = {offsets, indices, from.extent, from.lines, from.entries};
  return to;
}

}  // namespace graft::arrays
