// What training holds for each row. A memory limit is on the host's memory, so it bears on that
// only where the host is the device.
#pragma once

#include <cstdint>
#include <string>

#include "graft/context.h"
#include "paged/memory_shares.h"

namespace graft::tree {

// `targets` are the outputs of one tree.
inline void RequireRoomForRows(Context context, const Paging& paging, int64_t rows, int64_t outputs,
                               int64_t targets) {
  constexpr int64_t kRowBytes = 10;     // a label, its copy, and a place in the partition
  constexpr int64_t kOutputBytes = 12;  // a margin, a gradient and a Hessian
  constexpr int64_t kTargetBytes = 20;  // those two, rounded to both widths
  if (context.device() != GRAFT_HOST) return;
  const paged::MemoryShares shares(paging);
  shares.Require(rows * (kRowBytes + outputs * kOutputBytes + targets * kTargetBytes),
                 shares.rows(),
                 "the labels, margins and gradients of " + std::to_string(rows) + " rows");
}

}  // namespace graft::tree
