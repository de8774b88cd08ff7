// The three ways in which a block sums a band of columns in shared memory. Each table has
//   Add(rows, count, width, histogram)    for at most kNarrowRows rows
//   Flush<Width>(histogram)               which adds its sums to the histogram, and clears them
#pragma once

#include <cstdint>

#include "gpu/histogram_widths.h"
#include "tree/bins.h"
#include "tree/bit_set.h"

namespace graft::gpu {

inline constexpr int kTableThreads = 512;
inline constexpr int kTableBins = tree::kTileBytes * tree::kByteBins;
inline constexpr int kTableWords = 2 * kTableBins;
static_assert(kTableWords * sizeof(uint32_t) <= kSharedBytes);

struct BandView {
  tree::Cells cells;
  const tree::BinnedColumn* columns;
  int32_t count;
  const uint32_t* features;  // the tree's set
  uint32_t* words;           // in shared memory. They start as zeros
};

// Calls add(load(row), the row's term) for this thread's rows, with several loads in flight. Teams
// of `team` threads take rows in turn.
template <class Width, class Load, class Add>
__device__ void ForEachRow(const uint32_t* rows, uint32_t count, uint32_t team, const Width& width,
                           const Load& load, const Add& add) {
  constexpr int kInFlight = 4;
  const uint32_t teams = kTableThreads / team;
  for (uint32_t first = threadIdx.x / team; first < count; first += kInFlight * teams) {
    uint32_t cells[kInFlight];
    typename Width::Term terms[kInFlight];
#pragma unroll
    for (int step = 0; step < kInFlight; ++step) {
      const uint32_t row = rows[Min(first + step * teams, count - 1)];
      cells[step] = load(row);
      terms[step] = width.Load(row);
    }
#pragma unroll
    for (int step = 0; step < kInFlight; ++step) {
      if (first + step * teams >= count) break;
      add(cells[step], terms[step]);
    }
  }
}

// A tile of bytes. A thread loads a word of four cells. The sums of slot s are all in bank s, and
// 32 neighbouring threads are on 32 different slots at each step, so no two conflict, whatever the
// data. Eight threads span the slots, and four such teams take the bytes of their words in
// different orders. A narrower tile repeats across the banks.
struct ByteTable : BandView {
  static constexpr int kBanks = tree::kTileBytes;

  __device__ int32_t Slot(int32_t column) const {
    return columns[column].offset - columns[0].offset;
  }

  __device__ int32_t LastColumnOf(int32_t slot) const {
    if (Slot(count - 1) == count - 1) return slot;  // There are no bundles.
    return PartitionPoint(slot, count, [&](int32_t at) { return Slot(at) <= slot; }) - 1;
  }

  template <class Width>
  __device__ void Add(const uint32_t* rows, uint32_t rows_count, const Width& width,
                      tree::Sums*) const {
    const uint32_t row_words = columns[0].stride / 4;
    const uint32_t word = threadIdx.x % row_words;
    if (4 * word > Slot(count - 1)) return;
    const auto* tile = reinterpret_cast<const uint32_t*>(cells.tiles + columns[0].offset) + word;
    ForEachRow(
        rows, rows_count, row_words, width,
        [&](uint32_t row) { return tile[uint64_t{row} * row_words]; },
        [&](uint32_t four, typename Width::Term term) {
#pragma unroll
          for (uint32_t turn = 0; turn < 4; ++turn) {
            const uint32_t byte = (turn + threadIdx.x / 8) % 4;
            const uint32_t at = (four >> 8 * byte & 0xff) * kBanks + threadIdx.x % 8 * 4 + byte;
            Width::Add(words[at], words[kTableBins + at], term);
          }
        });
  }

  // Four threads flush neighbouring sums of one bank, which share a sector of global memory.
  template <class Width>
  __device__ void Flush(tree::Sums* histogram) const {
    const int bank = threadIdx.x / 4 % kBanks;
    const int slot = bank % columns[0].stride;
    if (slot > Slot(count - 1)) return;
    const tree::BinnedColumn& last = columns[LastColumnOf(slot)];
    if (!last.bundled && !tree::Admits(features, last.feature)) return;
    tree::Sums* bins = histogram + (last.first_bin - last.first_cell);
    const int items = (last.first_cell + last.bins) * Width::kFields;
    for (int item = threadIdx.x / (4 * kBanks) * 4 + threadIdx.x % 4; item < items;
         item += kTableThreads / kBanks) {
      const int at = item / Width::kFields * kBanks + bank;
      Width::Flush(words[at], words[kTableBins + at], item % Width::kFields,
                   bins[item / Width::kFields]);
    }
  }
};

// Up to kRowThreads columns of shorts, whose bins all fit, in the histogram's order.
inline constexpr int kRowThreads = 8;

struct ShortTable : BandView {
  template <class Width>
  __device__ void Add(const uint32_t* rows, uint32_t rows_count, const Width& width,
                      tree::Sums*) const {
    const uint32_t team = count > kRowThreads / 2 ? kRowThreads
                          : count > 2             ? kRowThreads / 2
                                                  : count;
    if (threadIdx.x % team >= count) return;
    const tree::BinnedColumn& column = columns[threadIdx.x % team];
    if (!tree::Admits(features, column.feature)) return;
    const uint8_t* first = cells.tiles + column.offset;
    const uint32_t stride = column.stride;
    uint32_t* own = words + (column.first_bin - columns[0].first_bin);
    ForEachRow(
        rows, rows_count, team, width,
        [&](uint32_t row) {
          return *reinterpret_cast<const uint16_t*>(first + uint64_t{row} * stride);
        },
        [&](uint32_t bin, typename Width::Term term) {
          Width::Add(own[bin], own[kTableBins + bin], term);
        });
  }

  template <class Width>
  __device__ void Flush(tree::Sums* histogram) const {
    const int32_t first = columns[0].first_bin;
    const int32_t bins = columns[count - 1].first_bin + columns[count - 1].bins - first;
    for (int item = threadIdx.x; item < bins * Width::kFields; item += kTableThreads) {
      const int bin = item / Width::kFields;
      Width::Flush(words[bin], words[kTableBins + bin], item % Width::kFields,
                   histogram[first + bin]);
    }
  }
};

// The sparse columns, or shorts with too many bins. Each line belongs to the first bin that asks
// for it: most likely a frequent one. The others go to global memory.
struct CachedTable : BandView {
  static constexpr int kLines = 4096;

  // For each line, one more than its bin; or 0.
  __device__ uint32_t* owners() const { return words + 2 * kLines; }

  template <class Width>
  __device__ void Add(const uint32_t* rows, uint32_t rows_count, const Width& width,
                      tree::Sums* histogram) const {
    const bool sparse = columns[0].storage == tree::Storage::kSparse;
    const int lane = threadIdx.x % kRowThreads;
    for (uint32_t at = threadIdx.x / kRowThreads; at < rows_count;
         at += kTableThreads / kRowThreads) {
      const uint32_t row = rows[at];
      const typename Width::Term term = width.Load(row);
      const auto add = [&](uint32_t bin) {
        const uint32_t line = bin % kLines;
        uint32_t owner = static_cast<volatile uint32_t*>(owners())[line];
        if (owner == 0) owner = atomicCAS(&owners()[line], 0, bin + 1);
        if (owner == bin + 1 || owner == 0) {
          Width::Add(words[line], words[kLines + line], term);
        } else {
          Width::Add(histogram[bin], term);
        }
      };
      if (sparse) {
        const int64_t end = cells.row_starts[row + int64_t{1}];
        for (int64_t entry = cells.row_starts[row] + lane; entry < end; entry += kRowThreads) {
          add(cells.entries[entry]);
        }
      } else if (lane < count) {
        add(columns[lane].first_bin + cells.Bin(columns[lane], row));
      }
    }
  }

  template <class Width>
  __device__ void Flush(tree::Sums* histogram) const {
    for (int item = threadIdx.x; item < kLines * Width::kFields; item += kTableThreads) {
      const int line = item / Width::kFields;
      if (owners()[line] == 0) continue;
      Width::Flush(words[line], words[kLines + line], item % Width::kFields,
                   histogram[owners()[line] - 1]);
    }
  }
};

}  // namespace graft::gpu
