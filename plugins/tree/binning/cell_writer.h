// Fills the pages of a binned matrix that is laid out, and sends each to disk if they go there.
#pragma once

#include <cstdint>
#include <functional>

#include "tree/bins.h"

namespace graft::tree {

// Room for some rows, in the device's memory. Rows count from the first of those.
struct Room {
  int64_t rows = 0;
  uint8_t* tiles = nullptr;
  int64_t skipped = 0;  // the page's earlier rows
  int64_t* row_starts = nullptr;
  uint32_t* entries = nullptr;

  GRAFT_HD void Write(const BinnedColumn& column, int64_t row, int32_t bin) const {
    uint8_t* cell = tiles + column.offset + (skipped + row) * column.stride;
    if (column.storage == Storage::kBytes) {
      if (!column.bundled || bin != 0) *cell = static_cast<uint8_t>(column.first_cell + bin);
    } else {
      *reinterpret_cast<uint16_t*>(cell) = static_cast<uint16_t>(bin);
    }
  }
};

class CellWriter {
 public:
  // Is told how many of the rows being added come before the room's.
  using Step = std::function<void(int64_t first, const Room& room)>;

  CellWriter(Context context, Bins& bins);

  // Adds rows after those so far. Where there are sparse columns, `count` leaves the number of each
  // row's entries in the next row's start. `write` then writes the tiles and the entries.
  void Add(int64_t rows, const Step& count, const Step& write);

 private:
  int64_t PlaceEntries(const Room& room);
  void EndPage();

  Context context_;
  Bins& bins_;
  Buffer<uint8_t> staging_;  // pinned, between a device and the disk
  int64_t rows_ = 0;         // of the page in hand
  int64_t entries_ = 0;
};

}  // namespace graft::tree
