// The plain, slow trainer, to which every backend's model is compared byte for byte.
//
// It shares with the product the objectives, the gain, the random numbers and the rounding. It must
// share nothing else: a fault in shared code would be on both sides of the comparison.
#pragma once

#include <cstdint>
#include <vector>

#include "graft/parameters.h"
#include "graft/tree.h"
#include "oracle/table.h"

namespace graft::oracle {

struct Result {
  std::vector<float> base_scores;
  std::vector<Tree> trees;
  std::vector<int64_t> round_offsets = {0};
  std::vector<float> margins;  // as Booster::Margins
  std::vector<bool> wide;      // for each tree, whether its search had wide sums
};

// Knows parameters by their main names only, and needs `num_class` for several classes. It
// takes columns by position, as in 1,0,-1 and [[0,1],[2]], and needs a query's rows to be adjacent.
// It has no dropout and no `exact`.
Result Train(Table table, const Parameters& parameters, int64_t rounds);

}  // namespace graft::oracle
