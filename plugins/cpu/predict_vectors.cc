#include "cpu/predict_vectors.h"

#include <algorithm>
#include <limits>

#include "cpu/predict_block.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/predict_vectors.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graft::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

bool HasVectors() { return false; }
void EncodeDense(const ByteForest&, std::span<const int32_t>, View<const float>, uint8_t*) {
  HWY_ASSERT(false);
}
void AddStepTree(const StepTree&, const uint8_t*, float*) { HWY_ASSERT(false); }

#else

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, ByteForest::kMaxLanes> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr hn::Repartition<int8_t, decltype(kInts)> kBytes;
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Bytes = hn::Vec<decltype(kBytes)>;

// Cells are encoded a column at a time, for this many rows.
constexpr int32_t kTileRows = 64;

bool HasVectors() { return true; }

// table[index]. For a small table, a shuffle of each of its vectors is quicker than a gather.
HWY_INLINE Floats Lookup(const float* table, int32_t size, Ints index) {
  const int32_t lanes = hn::Lanes(kFloats);
  if (size > lanes * lanes) return hn::GatherIndex(kFloats, table, index);
  const auto lane = hn::IndicesFromVec(kFloats, hn::And(index, hn::Set(kInts, lanes - 1)));
  Floats found = hn::TableLookupLanes(hn::LoadU(kFloats, table), lane);
  for (int32_t first = lanes; first < size; first += lanes) {
    const auto later = hn::RebindMask(kFloats, hn::Gt(index, hn::Set(kInts, first - 1)));
    found =
        hn::IfThenElse(later, hn::TableLookupLanes(hn::LoadU(kFloats, table + first), lane), found);
  }
  return found;
}

// One level further down a search tree, from the nodes with these thresholds.
HWY_INLINE Ints Descend(Ints place, Floats value, Floats threshold) {
  const Ints reached = hn::VecFromMask(kInts, hn::RebindMask(kInts, hn::Ge(value, threshold)));
  return hn::Sub(hn::Add(place, place), reached);
}

// ByteForest::Encode for a column of a tile. The top levels of the search fit in one vector. Below
// those, all rows take a level before any takes the next, so that their latencies overlap.
HWY_INLINE void Rank(const Plane& plane, const float* thresholds, const float* cells,
                     uint8_t* bytes) {
  const int32_t lanes = hn::Lanes(kFloats);
  const int32_t bottom = 1 << plane.levels;
  const Floats top = hn::LoadU(kFloats, thresholds);
  HWY_ALIGN_MAX float values[kTileRows];
  HWY_ALIGN_MAX int32_t places[kTileRows];
  for (int32_t row = 0; row < kTileRows; row += lanes) {
    const Floats cell = hn::Load(kFloats, cells + row);
    const Floats finite = hn::Min(cell, hn::Set(kFloats, std::numeric_limits<float>::max()));
    const Floats value =
        hn::IfThenElse(hn::IsNaN(cell), hn::Set(kFloats, plane.missing_as()), finite);
    Ints place = Descend(hn::Set(kInts, 1), value, hn::Set(kFloats, thresholds[1]));
    for (int32_t size = 2; size < std::min(lanes, bottom); size *= 2) {
      place = Descend(place, value, hn::TableLookupLanes(top, hn::IndicesFromVec(kFloats, place)));
    }
    hn::Store(value, kFloats, values + row);
    hn::Store(place, kInts, places + row);
  }
  for (int32_t size = lanes; size < bottom; size *= 2) {
#pragma GCC unroll 4
    for (int32_t row = 0; row < kTileRows; row += lanes) {
      const Ints place = hn::Load(kInts, places + row);
      const Floats threshold =
          Lookup(thresholds + size, size, hn::Sub(place, hn::Set(kInts, size)));
      hn::Store(Descend(place, hn::Load(kFloats, values + row), threshold), kInts, places + row);
    }
  }
  for (int32_t row = 0; row < kTileRows; ++row) {
    bytes[row] = places[row] - bottom + Plane::kRankOffset;
  }
}

void EncodePlane(const ByteForest& forest, const Plane plane, const float* HWY_RESTRICT cells,
                 uint8_t* HWY_RESTRICT bytes) {
  switch (plane.kind) {
    case Plane::kRank:
      Rank(plane, &forest.thresholds[plane.first], cells, bytes);
      break;
    case Plane::kTableByte:
      for (int32_t row = 0; row < kTileRows; ++row) {
        bytes[row] = Plane::TableByte(Plane::KeyOf(cells[row]));
      }
      break;
    case Plane::kTableBit:
      for (int32_t row = 0; row < kTileRows; ++row) {
        bytes[row] = Plane::TableBit(Plane::KeyOf(cells[row]), plane.first);
      }
      break;
  }
}

// A square of cells, a vector a side. Dealing its cells into even and odd places, once for each
// bit of the side, transposes it.
HWY_INLINE void Transpose(const float* from, int64_t from_stride, float* to, int64_t to_stride) {
  constexpr size_t kCells = ByteForest::kMaxLanes * ByteForest::kMaxLanes;
  const size_t side = hn::Lanes(kFloats);
  HWY_ALIGN_MAX float squares[2][kCells];
#pragma GCC unroll 4
  for (size_t round = 0; size_t{1} << round < side; ++round) {
    const bool last = size_t{2} << round == side;
    float* out = last ? to : squares[round % 2];
    const int64_t out_stride = last ? to_stride : side;
#pragma GCC unroll 8
    for (size_t pair = 0; pair < side / 2; ++pair, from += 2 * from_stride) {
      const Floats low = hn::LoadU(kFloats, from);
      const Floats high = hn::LoadU(kFloats, from + from_stride);
      hn::Store(hn::ConcatEven(kFloats, high, low), kFloats, out + pair * out_stride);
      hn::Store(hn::ConcatOdd(kFloats, high, low), kFloats, out + (pair + side / 2) * out_stride);
    }
    from = out;
    from_stride = out_stride;
  }
}

void EncodeDense(const ByteForest& forest, std::span<const int32_t> columns,
                 View<const float> block, uint8_t* planes) {
  const int64_t side = hn::Lanes(kFloats);
  HWY_ALIGN_MAX float tile[ByteForest::kMaxLanes][kTileRows];
  for (int64_t first_row = 0; first_row < kBlockRows; first_row += kTileRows) {
    const bool by_squares = block.column_stride() == 1 && block.columns() >= side &&
                            first_row + kTileRows <= block.rows();
    int64_t first_column = -side;  // the tile holds `side` columns from this one
    for (size_t slot = 0; slot < columns.size(); ++slot) {
      const int64_t column = columns[slot];
      if (!by_squares) {
        // The rows past the end of a short block repeat its last.
        first_column = column;
        for (int64_t row = 0; row < kTileRows; ++row) {
          tile[0][row] = block(std::min(first_row + row, block.rows() - 1), column);
        }
      } else if (column >= first_column + side) {
        first_column = std::min(column, block.columns() - side);
        for (int64_t row = 0; row < kTileRows; row += side) {
          Transpose(&block(first_row + row, first_column), block.row_stride(), &tile[0][row],
                    kTileRows);
        }
        if (first_row + 2 * kTileRows <= block.rows()) {
          for (int64_t row = kTileRows; row < 2 * kTileRows; ++row) {
            __builtin_prefetch(&block(first_row + row, first_column), 0, 2);
          }
        }
      }
      for (size_t plane = forest.first_planes[slot]; plane < forest.first_planes[slot + 1];
           ++plane) {
        EncodePlane(forest, forest.planes[plane], tile[column - first_column],
                    planes + plane * kBlockRows + first_row);
      }
    }
  }
}

HWY_INLINE Bytes Broadcast(uint32_t repeated) {
  return hn::BitCast(kBytes, hn::Set(kInts, static_cast<int32_t>(repeated)));
}

HWY_INLINE Bytes LoadBytes(const uint8_t* bytes) {
  return hn::Load(kBytes, reinterpret_cast<const int8_t*>(bytes));
}

// The number that each row would leave the step with, had it come to node `kNode` of the step.
template <int kNode = 0, int kLevels>
HWY_INLINE Bytes Leave(const RankStep<kLevels>& step, const uint8_t* planes) {
  if constexpr (kNode >= RankStep<kLevels>::kSplits) {
    return Broadcast(step.numbers[kNode - RankStep<kLevels>::kSplits]);
  } else {
    const auto& [plane, limit] = step.splits[kNode];
    return hn::IfThenElse(hn::Lt(LoadBytes(planes + size_t{plane} * kBlockRows), Broadcast(limit)),
                          Leave<2 * kNode + 1>(step, planes), Leave<2 * kNode + 2>(step, planes));
  }
}

HWY_INLINE Bytes Leave(const SetStep& step, const uint8_t* planes) {
  const uint8_t* plane = planes + size_t{step.plane} * kBlockRows;
  const Bytes table = hn::LoadDup128(kBytes, reinterpret_cast<const int8_t*>(step.table.data()));
  const Bytes bits = hn::TableLookupBytes(table, LoadBytes(plane));
  return hn::IfThenElse(hn::Eq(hn::And(bits, LoadBytes(plane + kBlockRows)), hn::Zero(kBytes)),
                        Broadcast(step.numbers[0]), Broadcast(step.numbers[1]));
}

// `numbers` are the bytes of consecutive vectors of rows. They are a pack, since on some processors
// vectors cannot form an array.
template <class Step, class... Numbers>
HWY_INLINE void Take(const std::vector<Step>& steps, const uint8_t* planes, Numbers&... numbers) {
  for (const Step& step : steps) {
    const Bytes here = Broadcast(step.numbers[0]);
    const uint8_t* rows = planes;
    ((numbers = hn::IfThenElse(hn::Eq(numbers, here), Leave(step, rows), numbers),
      rows += hn::Lanes(kBytes)),
     ...);
  }
}

template <class... Numbers>
HWY_INLINE void FindLeaves(const StepTree& tree, const uint8_t* planes, uint8_t* leaves,
                           Numbers... numbers) {
  for (const StepTree::Run& run : tree.runs) {
    Take(run.single_steps, planes, numbers...);
    Take(run.double_steps, planes, numbers...);
    Take(run.set_steps, planes, numbers...);
  }
  ((hn::Store(numbers, kBytes, reinterpret_cast<int8_t*>(leaves)), leaves += hn::Lanes(kBytes)),
   ...);
}

void AddStepTree(const StepTree& tree, const uint8_t* planes, float* sums) {
  // Eight vectors at once hide the latency of a step.
  static_assert(kBlockRows % (8 * sizeof(float) * ByteForest::kMaxLanes) == 0);
  HWY_ALIGN_MAX uint8_t leaves[kBlockRows];
  const Bytes root = hn::Zero(kBytes);
  for (size_t row = 0; row < kBlockRows; row += 8 * hn::Lanes(kBytes)) {
    FindLeaves(tree, planes + row, leaves + row, root, root, root, root, root, root, root, root);
  }
  const float* values = tree.leaves.data();
  const int32_t count = tree.leaf_count;
  for (size_t row = 0; row < kBlockRows; row += hn::Lanes(kFloats)) {
    const hn::Rebind<uint8_t, decltype(kInts)> narrow;
    const Floats value =
        Lookup(values, count, hn::PromoteTo(kInts, hn::Load(narrow, leaves + row)));
    hn::Store(hn::Add(hn::Load(kFloats, sums + row), value), kFloats, sums + row);
  }
}

#endif

}  // namespace
}  // namespace graft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graft::cpu {

HWY_EXPORT(HasVectors);
HWY_EXPORT(EncodeDense);
HWY_EXPORT(AddStepTree);

bool HasVectors() { return HWY_DYNAMIC_DISPATCH(HasVectors)(); }

void EncodeDense(const ByteForest& forest, std::span<const int32_t> columns,
                 View<const float> block, uint8_t* planes) {
  HWY_DYNAMIC_DISPATCH(EncodeDense)(forest, columns, block, planes);
}

void AddStepTree(const StepTree& tree, const uint8_t* planes, float* sums) {
  HWY_DYNAMIC_DISPATCH(AddStepTree)(tree, planes, sums);
}

}  // namespace graft::cpu
#endif
