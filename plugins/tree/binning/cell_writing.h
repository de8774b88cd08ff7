// What encoding and transcribing share.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "tree/binning/source.h"
#include "tree/bins.h"

namespace graft::tree {

// The padding must hold bin 0.
inline void ClearTiles(Context context, Bins& bins) {
  Fill(context, reinterpret_cast<uint32_t*>(bins.tiles.data()), bins.tiles.size() / 4, 0U);
}

GRAFT_HD inline void WriteCell(uint8_t* tiles, const BinnedColumn& column, int64_t row,
                               int32_t bin) {
  uint8_t* cell = tiles + column.offset + row * column.stride;
  if (column.storage == Storage::kBytes) {
    *cell = static_cast<uint8_t>(bin);
  } else {
    *reinterpret_cast<uint16_t*>(cell) = static_cast<uint16_t>(bin);
  }
}

// Turns each row's count, held in the next row's start, into the starts, and makes room for them.
inline void PlaceEntries(Bins& bins) {
  std::vector<int64_t> starts = bins.row_starts.Download();
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  bins.row_starts.Upload(starts);
  bins.entries.Resize(starts.back());
}

}  // namespace graft::tree
