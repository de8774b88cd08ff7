// The binned matrix, as the updaters read it.
//
// Each cell is the number of a bin of its column. A column is stored in one of three ways:
//   bytes    up to 256 bins. Tiles of up to 32 slots, row-major, with rows padded by bin 0.
//   shorts   more bins. Tiles of up to 16 slots.
//   sparse   mostly zero or mostly missing. Each row lists its other cells.
//
// A slot holds one column, or a bundle: neighbours of which no two leave bin 0 in the same row, as
// with a one-hot code. Their bins are numbered on through the slot, as they are in a histogram:
//
//   bins     0 1 | 0 1 2 | 0 1
//   cell     0 1   2 3 4   5 6      so 4 is the second column's bin 2, and the others' bin 0
//
// The rows are cut into pages, which all have one shape. Either there is one page, in the device's
// memory, or they are on disk. cell_reader.h reads both.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "graft/buffer.h"
#include "graft/page_view.h"
#include "graft/sdk/portable.h"
#include "paged/spill_file.h"

namespace graft::tree {

inline constexpr int32_t kMaxBins = 1 << 16;
inline constexpr int32_t kByteBins = 1 << 8;
inline constexpr int32_t kTileBytes = 32;  // in a row, at most

// In the order in which columns are stored. A column of one bin cannot split, and needs no cells.
enum class Storage : uint8_t { kBytes, kShorts, kSparse, kNone };

struct BinnedColumn {
  int64_t offset = 0;     // in a tile: of row 0's cell, in bytes
  int32_t feature = 0;    // its place in the source
  int32_t first_bin = 0;  // its place in a histogram
  int32_t bins = 0;
  // That of zero or of missing. A sparse column need not list its cells there.
  int32_t default_bin = 0;
  Storage storage = Storage::kNone;
  uint8_t stride = 0;        // in a tile: the bytes in a row
  bool categorical = false;  // if so, a category's bin is its code
  bool has_missing = false;  // if so, the last bin is for missing values
  bool thin = false;         // if so, some device may leave its default bin unsummed
  bool bundled = false;      // if so, it shares a slot
  bool joins = false;        // if so, it is not that slot's first column
  uint8_t first_cell = 0;    // the cell that stands for its bin 0

  GRAFT_HD int32_t value_bins() const { return bins - (has_missing ? 1 : 0); }
  GRAFT_HD int32_t cell_bytes() const { return storage == Storage::kBytes ? 1 : 2; }
};

// Consecutive columns that are stored together: a tile, or all the sparse ones.
struct Group {
  int32_t first_column = 0;
  int32_t columns = 0;
  int32_t slots = 0;
};

// The cells of one page, in the device's memory. Rows count from its first.
struct Cells {
  const uint8_t* tiles = nullptr;
  const int64_t* row_starts = nullptr;  // rows + 1, into `entries`
  const uint32_t* entries = nullptr;    // first_bin + bin, so they rise within a row

  GRAFT_HD int32_t ByteBin(const BinnedColumn& column, int64_t row) const {
    const uint32_t bin = tiles[column.offset + row * column.stride] - column.first_cell;
    return bin < static_cast<uint32_t>(column.bins) ? static_cast<int32_t>(bin) : 0;
  }

  GRAFT_HD int32_t Bin(const BinnedColumn& column, int64_t row) const {
    if (column.storage == Storage::kBytes) return ByteBin(column, row);
    if (column.storage == Storage::kShorts) {
      return *reinterpret_cast<const uint16_t*>(tiles + column.offset + row * column.stride);
    }
    if (column.storage == Storage::kNone) return 0;
    const uint32_t first = column.first_bin;
    const uint32_t* listed = entries + row_starts[row];
    const auto count = static_cast<int32_t>(row_starts[row + 1] - row_starts[row]);
    const int32_t at = PartitionPoint(0, count, [&](int32_t i) { return listed[i] < first; });
    const bool found = at < count && listed[at] < first + column.bins;
    return found ? static_cast<int32_t>(listed[at] - first) : column.default_bin;
  }
};

// A page is one block of bytes: its tiles, and then any row starts and entries.
struct PageShape {
  int64_t rows = 0;     // the most that it holds
  int64_t entries = 0;  // likewise
  int64_t starts_at = 0;
  int64_t entries_at = 0;

  int64_t Bytes(int64_t used_entries) const { return entries_at + used_entries * 4; }
  int64_t bytes() const { return Bytes(entries); }
  Cells In(const uint8_t* page) const {
    return {page, reinterpret_cast<const int64_t*>(page + starts_at),
            reinterpret_cast<const uint32_t*>(page + entries_at)};
  }
};

// The backend's "binned" DMatrix offers this as its native layout.
struct Bins {
  static constexpr const char* kLayout = "graft.bins.1." GRAFT_BACKEND;

  Bins(Context context, Paging paging)
      : paging(std::move(paging)), device_columns(context), resident(context) {}

  int64_t pages() const { return std::ssize(page_starts) - 1; }
  bool has_sparse() const { return tiled_columns < stored_columns; }
  const BinnedColumn& First(const Group& group) const { return columns[group.first_column]; }

  Paging paging;
  int64_t rows = 0;
  int64_t entries = 0;  // at most, in the sparse columns
  bool dense = true;    // these two are as the source was
  bool absent_is_zero = false;
  std::vector<BinnedColumn> columns;  // every feature, by storage and then in the source's order
  std::vector<Group> groups;
  int32_t tiled_columns = 0;
  int32_t stored_columns = 0;  // those, and the sparse ones
  int32_t stored_bins = 0;     // theirs: the size of a histogram
  // For each bin, the least value that falls in it, or NaN. So bins below b hold values below it.
  std::vector<float> lower;

  Buffer<BinnedColumn> device_columns;

  PageShape shape;
  std::vector<int64_t> page_starts;  // each one's first row, and the end
  Buffer<uint8_t> resident;          // the one page, unless there is a file
  std::unique_ptr<paged::SpillFile> file;
  std::vector<paged::SpillFile::Block> blocks;  // one a page
};

}  // namespace graft::tree
