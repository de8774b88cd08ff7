// A forest laid out for a single row, so that a step down a tree has no branch.
//
// The row is first written out as two planes of cells, by slot. A missing value is NaN in the first
// and infinity in the second, so a split by number chooses where such values go by the plane that
// it reads. Leaves read a spare slot's NaN, and so stay where they are. After the planes comes a
// cell for each categorical slot, with the place of its category in a set.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "tree/forest.h"

namespace graft::cpu {

struct RowForest {
  struct Node {
    uint16_t cell;
    uint16_t jump;     // zero at a leaf
    uint32_t payload;  // a threshold or a leaf's number, or where a set starts in `sets`
  };

  struct Categorical {
    uint32_t slot;
    uint32_t codes;  // one more than the largest that any of its splits lists

    // A set has a bit for each code, one for any other value, and one for a missing one.
    uint32_t PlaceOf(float value) const {
      return IsMissing(value) ? codes + 1 : std::min(tree::CodeOf(value), codes);
    }
  };

  // It has no nodes if the forest is too large for it.
  explicit RowForest(const tree::FlatForest& forest);

  uint32_t first_place() const { return 2 * plane; }

  std::vector<Node> nodes;      // in FlatForest's order
  std::vector<uint16_t> slots;  // by column; the last, the spare one, is for all further columns
  uint32_t plane = 0;           // the cells in each
  std::vector<Categorical> categoricals;
  std::vector<uint32_t> sets = {0};  // bits, of which 1 goes right
};

}  // namespace graft::cpu
