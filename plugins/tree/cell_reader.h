// Reads the pages of a binned matrix. Those on disk pass through a few slots of host memory.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tree/bins.h"
#include "tree/conveyor.h"

namespace graft::tree {

struct CellPage {
  int64_t index = 0;
  int64_t first_row = 0;
  int64_t rows = 0;
  Cells cells;
};

class CellReader {
 public:
  // It keeps as many pages as fit `bytes`, or else as few as it can work with.
  CellReader(Context context, const Bins& bins, int64_t bytes = 0);

  // The page serves the work that is queued before the next call.
  CellPage Read(int64_t index);

  // The order of the next pass. Passes run to and fro, so each starts with the pages at hand.
  std::vector<int64_t> NextPass() const;

 private:
  struct Slot {
    Buffer<uint8_t> bytes;
    int64_t page = -1;
  };

  Slot& SlotOf(int64_t index) { return slots_[index % std::ssize(slots_)]; }
  std::span<const uint8_t> Fetch(int64_t index);

  Context context_;
  const Bins& bins_;
  std::vector<Slot> slots_;
  std::unique_ptr<Conveyor> conveyor_;  // It may be reading a slot, so it is destroyed first.
  int64_t latest_ = 0;
};

}  // namespace graft::tree
