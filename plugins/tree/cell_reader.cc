#include "tree/cell_reader.h"

#include <algorithm>
#include <numeric>

namespace graft::tree {

CellReader::CellReader(Context context, const Bins& bins, int64_t bytes)
    : context_(context), bins_(bins) {
  if (!bins.file) return;
  conveyor_ = MakeConveyor(context, bins.shape.bytes());
  // With an even number, no slot has both odd and even pages, as a conveyor asks.
  const int64_t step = conveyor_ ? 2 : 1;
  const int64_t fitting = bytes / std::max<int64_t>(bins.shape.bytes(), 1) / step * step;
  while (std::ssize(slots_) < std::min(std::max(fitting, step), bins.pages())) {
    slots_.push_back({Buffer<uint8_t>(context, 0, GRAFT_PINNED_MEMORY)});
  }
}

CellPage CellReader::Read(int64_t index) {
  const uint8_t* bytes = bins_.resident.data();
  if (bins_.file) {
    context_.Timed("pages", [&] {
      bytes =
          conveyor_ ? conveyor_->Bring(index, [&] { return Fetch(index); }) : Fetch(index).data();
    });
  }
  latest_ = index;
  const int64_t first_row = bins_.page_starts[index];
  return {index, first_row, bins_.page_starts[index + 1] - first_row, bins_.shape.In(bytes)};
}

std::vector<int64_t> CellReader::NextPass() const {
  std::vector<int64_t> order(bins_.pages());
  std::iota(order.begin(), order.end(), 0);
  if (latest_ > 0) std::ranges::reverse(order);
  return order;
}

std::span<const uint8_t> CellReader::Fetch(int64_t index) {
  Slot& slot = SlotOf(index);
  if (slot.page != index) {
    slot.page = -1;
    slot.bytes.Resize(bins_.shape.bytes());
    bins_.file->Read(context_, bins_.blocks[index],
                     reinterpret_cast<std::byte*>(slot.bytes.data()));
    slot.page = index;
  }
  const int64_t next = index > 0 && index < latest_ ? index - 1 : index + 1;
  if (next < bins_.pages() && SlotOf(next).page != next) bins_.file->ReadAhead(bins_.blocks[next]);
  return {slot.bytes.data(), static_cast<size_t>(bins_.blocks[index].bytes)};
}

}  // namespace graft::tree
