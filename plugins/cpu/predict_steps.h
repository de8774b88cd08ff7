// A small tree as steps, which a whole vector of rows takes at once.
//
// Every row meets every split, parents first, carrying a byte that ends as its leaf's number. The
// byte starts at 0; a left child keeps its parent's number, and a right child has a new one:
//
//   if x < 5:                    rows with  leave with
//     if y < 2: leaf 0                   0  x < 5 ? (y < 2 ? 0 : 1) : (z < 7 ? 2 : 3)
//     else:     leaf 1                   2  y < 4 ? 2 : 4
//   else if z < 7:
//     if y < 4: leaf 2
//     else:     leaf 4
//   else:       leaf 3
//
// So a step's first number is also the one that its rows come with.
//
// Steps repeat each byte four times, since a load can broadcast a word but not a byte.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace graft::cpu {

// Splits by number that fill so many levels, so that rows are asked only once whether they have
// come this far. A third level needs more registers than AVX2 has.
template <int kLevels>
struct RankStep {
  static constexpr int kSplits = (1 << kLevels) - 1;

  struct Split {
    uint32_t plane;
    uint32_t limit;  // rows below this go left
  };

  std::array<Split, kSplits> splits;          // split k has the children 2k + 1 and 2k + 2
  std::array<uint32_t, kSplits + 1> numbers;  // of the nodes below, from the left
};

// A split by category has a step for each window of keys in which some key goes right.
struct SetStep {
  using Table = std::array<uint8_t, 16>;

  alignas(16) Table table;
  uint32_t plane;  // the first of a pair
  std::array<uint32_t, 2> numbers;
};

struct StepTree {
  static constexpr int32_t kMaxLeaves = 256;

  // Each kind of step comes in runs, so that the loop over steps does not branch on the kind.
  struct Run {
    std::vector<RankStep<1>> single_steps;
    std::vector<RankStep<2>> double_steps;
    std::vector<SetStep> set_steps;
  };

  std::vector<Run> runs;
  int32_t leaf_count = 0;
  std::vector<float> leaves;  // by number
};

// A row whose byte is above `rank` goes to the right child. No byte is above a leaf's.
struct RankNode {
  uint32_t jump = 0;  // to the left child, which the right one follows; 0 at a leaf
  uint16_t plane = 0;
  int8_t rank = INT8_MAX;
};

// A node in the terms of the planes.
struct PlaneNode : RankNode {
  float leaf = 0;
  std::vector<SetStep> set_steps = {};  // in place of the rank; they have no numbers yet
};

StepTree MakeSteps(std::span<const PlaneNode> nodes);

}  // namespace graft::cpu
