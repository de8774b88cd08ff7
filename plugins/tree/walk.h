// How a row goes down a tree, on the host and on a GPU.
#pragma once

#include <bit>
#include <cstdint>

#include "graft/detail/limits.h"
#include "graft/page_view.h"

namespace graft::tree {

// A category's code is the whole part of a cell. Other cells have the code kNoCode, in no list.
inline constexpr uint32_t kNoCode = ~0U;

constexpr uint32_t CodeOf(float value) {
  return value >= 0 && value < float{kMaxCodes} ? static_cast<uint32_t>(value) : kNoCode;
}

// Eight bytes. The left child lies `jump` nodes further on, and the right child just after it.
// A `slot` is a column's place among those that the forest reads.
struct alignas(8) Node {
  enum Kind : uint32_t {
    kNumber,  // the payload is a threshold, a leaf's value, or a vector leaf's place in its tree
    kBitSet,  // it is the place in `categories` of a bit for each code, over a count of words
    kLarge,   // it is the index of a LargeSplit
  };

  static constexpr int kJumpBits = 14;
  static constexpr int kSlotBits = 15;
  static constexpr int kWordCountBits = 8;

  static constexpr Node Pack(Kind kind, uint32_t slot, uint32_t jump, bool missing_left,
                             uint32_t payload) {
    return {jump | (missing_left ? 1U : 0U) << kJumpBits | kind << (kJumpBits + 1) |
                slot << (32 - kSlotBits),
            payload};
  }
  static constexpr Node Leaf(float value) { return {0, std::bit_cast<uint32_t>(value)}; }

  constexpr bool is_leaf() const { return fields == 0; }
  constexpr uint32_t jump() const { return fields % (1U << kJumpBits); }
  constexpr bool missing_left() const { return (fields & 1U << kJumpBits) != 0; }
  constexpr Kind kind() const { return Kind{(fields >> (kJumpBits + 1)) % 4}; }
  constexpr uint32_t slot() const { return fields >> (32 - kSlotBits); }
  constexpr float number() const { return std::bit_cast<float>(payload); }
  constexpr uint32_t first_word() const { return payload >> kWordCountBits; }
  constexpr uint32_t word_count() const { return payload % (1U << kWordCountBits); }

  uint32_t fields;
  uint32_t payload;
};

// A split that does not fit a Node: its slot, its jump or a category's code is too large.
struct LargeSplit {
  uint32_t slot;
  uint32_t jump;
  float threshold;
  int64_t begin;  // its rising codes in `categories`; none if it splits by the threshold
  int64_t end;
};

// A FlatForest's arrays, on one device.
struct ForestView {
  // Vector leaves are padded to a multiple of this many values.
  static constexpr int32_t kLeafRun = 8;

  const Node* nodes;
  const LargeSplit* large_splits;
  const uint32_t* categories;
  const uint32_t* roots;
  const int32_t* first_trees;
  const int32_t* columns;
  const float* start_margins;
  const float* leaf_vectors;
  const int32_t* model_trees;
  const int32_t* model_nodes;
  int32_t slots;
  int32_t outputs;

  constexpr int64_t leaf_stride() const { return (outputs + kLeafRun - 1) / kLeafRun * kLeafRun; }

  // The values of the vector leaf whose Node holds `number`. A tree of n leaves has 2n - 1 nodes.
  constexpr const float* LeafVector(int32_t tree, float number) const {
    const int64_t earlier_leaves = (roots[tree] + tree) / 2;
    return leaf_vectors + (earlier_leaves + static_cast<int32_t>(number)) * leaf_stride();
  }

  // -1 if the forest does not read the column.
  constexpr int32_t SlotOf(int32_t column) const {
    const int32_t slot = PartitionPoint(0, slots, [&](int32_t i) { return columns[i] < column; });
    return slot < slots && columns[slot] == column ? slot : -1;
  }

  // Of a split of any kind.
  constexpr uint32_t Slot(Node node) const {
    return node.kind() == Node::kLarge ? large_splits[node.payload].slot : node.slot();
  }
  constexpr uint32_t Jump(Node node) const {
    return node.kind() == Node::kLarge ? large_splits[node.payload].jump : node.jump();
  }

  // How far on from `node` a row's next node lies: zero at a leaf. `cell(slot)` reads the row.
  // Leaves read slot 0 so as not to branch, and kPlain leaves out the branches on the kind.
  template <bool kPlain, class Cell>
  constexpr uint32_t Step(Node node, const Cell& cell) const {
    if (!kPlain && node.kind() == Node::kLarge) {
      const LargeSplit& split = large_splits[node.payload];
      return split.jump + Side<false>(node, cell(split.slot));
    }
    return node.jump() +
           (Side<kPlain>(node, cell(node.slot())) & static_cast<uint32_t>(!node.is_leaf()));
  }

  // 1 if the split sends this cell right, and 0 if left.
  template <bool kPlain>
  constexpr uint32_t Side(Node node, float value) const {
    return static_cast<uint32_t>(kPlain ? value >= node.number() : Holds(node, value)) |
           (static_cast<uint32_t>(IsMissing(value)) & static_cast<uint32_t>(!node.missing_left()));
  }

 private:
  // No split's own test holds of a missing value.
  constexpr bool Holds(Node node, float value) const {
    if (node.kind() == Node::kLarge) {
      const LargeSplit& split = large_splits[node.payload];
      return split.begin < split.end ? Lists(split, CodeOf(value)) : value >= split.threshold;
    }
    return node.kind() == Node::kBitSet ? HasBit(node, CodeOf(value)) : value >= node.number();
  }

  constexpr bool HasBit(Node node, uint32_t code) const {
    return code / 32 < node.word_count() &&
           (categories[node.first_word() + code / 32] >> code % 32 & 1) != 0;
  }

  constexpr bool Lists(const LargeSplit& split, uint32_t code) const {
    const int64_t place =
        PartitionPoint(split.begin, split.end, [&](int64_t i) { return categories[i] < code; });
    return place < split.end && categories[place] == code;
  }
};

}  // namespace graft::tree
