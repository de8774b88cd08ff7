// Predicts by walking each row from root to leaf. It serves any forest and any number of rows.
#pragma once

#include <array>
#include <cstdint>

#include "graft/context.h"
#include "tree/forest.h"

namespace graft::cpu {

inline constexpr int32_t kRowsTogether = 8;

// Takes kRows rows down the tree at `root` side by side, so that their loads overlap, and adds
// their leaves to `sums`. `step(row, place)` is how far the row moves on: zero at a leaf.
template <int32_t kRows, class Step>
void WalkTogether(const tree::Node* root, float* sums, const Step& step) {
  std::array<uint32_t, kRows> places{};
  for (uint32_t moved = root->fields; moved != 0;) {
    moved = 0;
#pragma GCC unroll 16
    for (int32_t row = 0; row < kRows; ++row) {
      const uint32_t distance = step(row, places[row]);
      places[row] += distance;
      moved |= distance;
    }
  }
  for (int32_t row = 0; row < kRows; ++row) sums[row] += root[places[row]].number();
}

// Adds one tree's leaves, for the page's rows from `begin` to `end`, to a sum for each.
void WalkTree(const tree::FlatForest& forest, int32_t tree, const Page& page, int64_t begin,
              int64_t end, float* sums);

void PredictByWalking(Context context, const tree::FlatForest& forest,
                      const Prediction& prediction);

// For long dense rows. A few go through every tree, while each tree fetches a share of the next
// few, so that the walks do not wait for memory.
void PredictByStreaming(Context context, const tree::FlatForest& forest,
                        const Prediction& prediction);

}  // namespace graft::cpu
