// What training holds for each row and column. A memory limit is on the host's memory, so it bears
// on the rows only where the host is the device.
#pragma once

#include <cstdint>
#include <string>

#include "graft/context.h"
#include "graft/detail/memory_shares.h"

namespace graft::tree {

// `targets` are the outputs of one tree.
inline void RequireRoomForRows(Context context, const Paging& paging, int64_t rows, int64_t columns,
                               int64_t outputs, int64_t targets) {
  constexpr int64_t kRowBytes = 10;     // a label, its copy, and a place in the partition
  constexpr int64_t kOutputBytes = 12;  // a margin, a gradient and a Hessian
  constexpr int64_t kTargetBytes = 20;  // those two, rounded to both widths
  const int64_t row_bytes = context.device() == GRAFT_HOST
                                ? kRowBytes + outputs * kOutputBytes + targets * kTargetBytes
                                : 0;
  const MemoryShares shares(paging);
  shares.Require(rows * row_bytes + columns * MemoryShares::kColumnBytes, shares.rows(),
                 std::to_string(rows) + " rows of " + std::to_string(columns) + " columns");
}

}  // namespace graft::tree
