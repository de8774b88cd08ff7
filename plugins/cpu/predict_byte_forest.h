// A forest laid out for blocks of rows that have been turned into planes, each with a byte a row.
// One instruction can then test a split for a whole vector of rows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "cpu/predict_steps.h"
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
  static constexpr uint32_t kWindowKeys = 8 * sizeof(SetStep::Table);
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
  uint8_t levels;  // of its search tree, whose level k starts at `first` + 2^k in `thresholds`
  uint32_t first;  // or else its window
};

// A small tree has steps. A larger one has nodes, to be walked over the planes, if all its splits
// are by number. Any other has nothing here.
struct ByteTree {
  StepTree steps = {};
  std::vector<RankNode> nodes = {};  // in the FlatForest's order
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
      place += place + static_cast<uint32_t>(value >= thresholds[plane.first + place]);
    }
    return place - (1U << plane.levels) + Plane::kRankOffset;
  }

  std::vector<ByteTree> trees;
  std::vector<Plane> planes;
  std::vector<uint32_t> first_planes;  // where each slot's planes start, and the end
  std::vector<float> thresholds;
};

}  // namespace graft::cpu
