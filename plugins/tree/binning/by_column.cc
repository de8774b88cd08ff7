#include "tree/binning/by_column.h"

#include "tree/device_loops.h"

namespace graft::tree {
namespace {

constexpr int64_t kRunRows = 64;

struct SlotCopy {
  int64_t from;
  int64_t to;
  int32_t stride;
  int32_t cell_bytes;
};

// A word at a time, whose last cell repeats past the end.
template <class Cell>
GRAFT_ON_DEVICE void CopyRun(const uint8_t* from, int32_t stride, int32_t rows, uint8_t* to) {
  constexpr int32_t kWordCells = sizeof(uint64_t) / sizeof(Cell);
  for (int32_t first = 0; first < rows; first += kWordCells) {
    uint64_t word = 0;
    for (int32_t at = 0; at < kWordCells; ++at) {
      const Cell cell = *reinterpret_cast<const Cell*>(from + Min(first + at, rows - 1) * stride);
      word |= uint64_t{cell} << 8 * sizeof(Cell) * at;
    }
    reinterpret_cast<uint64_t*>(to)[first / kWordCells] = word;
  }
}

void CopySlots(Context context, const Bins& bins, const Buffer<SlotCopy>& all, uint8_t* to) {
  const uint8_t* tiles = bins.resident.data();
  const SlotCopy* slots = all.data();
  const auto copy = [=] GRAFT_ON_DEVICE(int64_t first, int32_t rows, int32_t index) {
    const SlotCopy slot = slots[index];
    const uint8_t* from = tiles + slot.from + first * slot.stride;
    if (slot.cell_bytes == 1) {
      CopyRun<uint8_t>(from, slot.stride, rows, to + slot.to + first);
    } else {
      CopyRun<uint16_t>(from, slot.stride, rows, to + slot.to + 2 * first);
    }
  };
  ForEachColumnRun<kRunRows>(context, bins.rows, all.size(), copy);
}

}  // namespace

CellsByColumn::CellsByColumn(Context context, const Bins& bins) : bins_(bins), cells_(context) {
  if (bins.file || !HasRoomToSpare(context, bins.shape.starts_at)) return;
  std::vector<SlotCopy> slots;
  int64_t bytes = 0;
  for (const BinnedColumn& column : std::span(bins.columns).first(bins.tiled_columns)) {
    if (!column.joins) {
      slots.push_back({column.offset, bytes, column.stride, column.cell_bytes()});
      bytes += CeilDiv(bins.rows, kRunRows) * kRunRows * column.cell_bytes();
    }
    offsets_.push_back(slots.back().to);
  }
  cells_.Resize(bytes);
  CopySlots(context, bins, Buffer<SlotCopy>(context, slots), cells_.data());
}

BinnedColumn CellsByColumn::Column(int32_t index) const {
  BinnedColumn column = bins_.columns[index];
  if (index >= std::ssize(offsets_)) return column;
  column.offset = offsets_[index];
  column.stride = column.cell_bytes();
  return column;
}

Cells CellsByColumn::Of(Cells page) const {
  if (!empty()) page.tiles = cells_.data();
  return page;
}

}  // namespace graft::tree
