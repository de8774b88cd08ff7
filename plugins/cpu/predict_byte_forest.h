// A forest laid out so that one instruction tests a split for a whole vector of rows.
//
// A block of rows is first turned into planes, each with a byte a row. Then every row meets every
// split of a tree, parents first, carrying a byte that ends as its leaf's number. The byte starts
// at 0; a left child keeps its parent's number, and a right child has a new one:
//
//   if x < 5:                    from  to  where
//     if y < 2: leaf 0              0   1  x >= 5
//     else:     leaf 2              0   2  y >= 2
//   else:       leaf 1
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "graft/page_view.h"
#include "tree/forest.h"

namespace graft::cpu {

// One way to turn a column's cell into a byte.
struct Plane {
  enum Kind : uint8_t {
    kRank,  // how many of up to 255 thresholds the cell reaches, less 128: bytes compare signed
    // A pair, which finds a category's bit in a table of 16 bytes. It covers one window of 128
    // keys. A missing cell has the key 0, and a category its code plus one.
    kTableByte,
    kTableBit,  // zero outside the window
  };

  static constexpr uint32_t kMaxThresholds = 255;
  static constexpr uint32_t kWindowKeys = 128;
  static constexpr int32_t kRankOffset = -128;

  static constexpr uint32_t KeyOf(float cell) {
    const uint32_t code = tree::CodeOf(cell);
    return IsMissing(cell) ? 0 : code + static_cast<uint32_t>(code != tree::kNoCode);
  }
  static constexpr uint8_t TableByte(uint32_t key) { return key % kWindowKeys / 8; }
  static constexpr uint8_t TableBit(uint32_t key, uint32_t window) {
    return static_cast<uint32_t>(key / kWindowKeys == window) << key % 8;
  }

  // What a missing cell is ranked as. NaN reaches no threshold, and infinity reaches all, so a
  // present cell is kept below it.
  constexpr float missing_as() const {
    return missing_left ? kMissing : std::numeric_limits<float>::infinity();
  }

  Kind kind;
  bool missing_left;
  uint8_t levels;  // of its search tree, whose level k starts at `first` + 2^k - 1 in `thresholds`
  uint32_t first;  // or else its window
};

// Steps repeat each byte four times, since a load can broadcast a word but not a byte.
struct RankStep {
  uint32_t plane;
  uint32_t from;
  uint32_t to;
  uint32_t rank;  // rows above this move
};

// A split by category has a step for each window in which some key goes right.
struct SetStep {
  alignas(16) std::array<uint8_t, Plane::kWindowKeys / 8> table;
  uint32_t plane;  // the first of the pair
  uint32_t from;
  uint32_t to;
};

// A row whose byte is above `rank` goes to the right child. No byte is above a leaf's.
struct RankNode {
  uint32_t jump = 0;
  uint16_t plane = 0;
  int8_t rank = std::numeric_limits<int8_t>::max();
};

// A small tree has runs and leaves. A larger one has nodes, to be walked over the planes, if all
// its splits are by number. Any other has nothing here.
struct ByteTree {
  static constexpr int32_t kMaxLeaves = 256;

  // Each kind of step comes in runs, so that the loop over steps does not branch on the kind.
  struct Run {
    std::vector<RankStep> rank_steps;
    std::vector<SetStep> set_steps;
  };

  std::vector<Run> runs;
  int32_t leaf_count = 0;
  std::vector<float> leaves;
  std::vector<RankNode> nodes;  // in the FlatForest's order
};

struct ByteForest {
  // Tables of leaves and thresholds are read by whole vectors, of up to this many floats.
  static constexpr int32_t kMaxLanes = 16;

  // Each thread holds a block of every plane. A forest that needs more gets no trees.
  static constexpr size_t kMaxPlanes = 1 << 15;

  explicit ByteForest(const tree::FlatForest& forest);

  uint8_t Encode(const Plane& plane, float cell) const {
    if (plane.kind == Plane::kTableByte) return Plane::TableByte(Plane::KeyOf(cell));
    if (plane.kind == Plane::kTableBit) return Plane::TableBit(Plane::KeyOf(cell), plane.first);
    const float value =
        IsMissing(cell) ? plane.missing_as() : std::min(cell, std::numeric_limits<float>::max());
    uint32_t place = 1;
    for (int level = 0; level < plane.levels; ++level) {
      place += place + static_cast<uint32_t>(value >= thresholds[plane.first + place - 1]);
    }
    return place - (1U << plane.levels) + Plane::kRankOffset;
  }

  std::vector<ByteTree> trees;
  std::vector<Plane> planes;
  std::vector<uint32_t> first_planes;  // where each slot's planes start, and the end
  std::vector<float> thresholds;
};

}  // namespace graft::cpu
