#include "tree/binning/cell_writer.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "tree/binning/source.h"

namespace graft::tree {

CellWriter::CellWriter(Context context, Bins& bins)
    : context_(context), bins_(bins), staging_(context, 0, GRAFT_PINNED_MEMORY) {
  bins.page_starts = {0};
  bins.blocks.clear();
  bins.resident.Resize(bins.shape.bytes());
  if (bins.paging.on()) bins.file = std::make_unique<paged::SpillFile>(bins.paging.cache);
}

void CellWriter::Add(int64_t rows, const Step& count, const Step& write) {
  const PageShape& shape = bins_.shape;
  if (bins_.page_starts.back() + rows_ + rows > bins_.rows) throw Error(kDataChanged);
  for (int64_t done = 0; done < rows;) {
    uint8_t* page = bins_.resident.data();
    // The tiles' padding and the bundles start at bin 0, and the first row start is 0.
    if (rows_ == 0) Fill(context_, reinterpret_cast<uint32_t*>(page), shape.entries_at / 4, 0U);
    Room room{std::min(rows - done, shape.rows - rows_), page, rows_};
    if (bins_.has_sparse()) {
      room.row_starts = reinterpret_cast<int64_t*>(page + shape.starts_at) + rows_;
      room.entries = reinterpret_cast<uint32_t*>(page + shape.entries_at);
      count(done, room);
      room.rows = PlaceEntries(room);
    }
    write(done, room);
    done += room.rows;
    rows_ += room.rows;
    if (done < rows || rows_ == shape.rows || bins_.page_starts.back() + rows_ == bins_.rows)
      EndPage();
  }
}

// Turns the rows' counts into their starts, and returns how many rows fit.
int64_t CellWriter::PlaceEntries(const Room& room) {
  std::vector<int64_t> starts(room.rows + 1, entries_);
  context_.Copy(&starts[1], room.row_starts + 1, room.rows);
  context_.Wait();
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const int64_t fitting =
      std::ranges::upper_bound(starts, bins_.shape.entries) - starts.begin() - 1;
  if (fitting < room.rows && (!bins_.file || rows_ + fitting == 0)) throw Error(kDataChanged);
  context_.Copy(room.row_starts, starts.data(), fitting + 1);
  entries_ = starts[fitting];
  return fitting;
}

void CellWriter::EndPage() {
  bins_.page_starts.push_back(bins_.page_starts.back() + std::exchange(rows_, 0));
  if (!bins_.file) return;
  const int64_t bytes = bins_.shape.Bytes(std::exchange(entries_, 0));
  const uint8_t* page = bins_.resident.data();
  if (context_.device() != GRAFT_HOST) {
    staging_.Resize(bins_.shape.bytes());
    context_.Copy(staging_.data(), page, bytes);
    context_.Wait();
    page = staging_.data();
  }
  bins_.blocks.push_back(bins_.file->Append(context_, std::as_bytes(std::span(page, bytes))));
  if (bins_.page_starts.back() == bins_.rows) bins_.resident = Buffer<uint8_t>(context_);
}

}  // namespace graft::tree
