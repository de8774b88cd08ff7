// Copies cells from one binned matrix to another, with no raw values.
#pragma once

#include <cstdint>
#include <span>

#include "tree/bins.h"

namespace graft::tree {

// Writes the cells of `to`, which is laid out with the same sparse columns as `from`. `rows` are
// the source of each of its rows, or empty for all. `new_bins` are what each of `from`'s bins
// becomes in its column. Both are on the host.
void Transcribe(Context context, const Bins& from, std::span<const int64_t> rows,
                std::span<const uint16_t> new_bins, Bins& to);

// Makes `to` from some rows of `from`, with the same bins.
void TakeRows(Context context, const Bins& from, std::span<const int64_t> rows, Bins& to);

}  // namespace graft::tree
