// The search for a column's best threshold, a vector of bins at a time.
#pragma once

#include <cstdint>

#include "tree/gain.h"

namespace graft::cpu {

struct Threshold {
  double score = 0;
  int32_t bin = 0;
  tree::Sums left;  // of the bins below it
};

// The lowest of the thresholds with the best score, whichever side `missing` is on; but any that
// cannot reach `floor` may be passed over. The sums must be narrow, as doubles hold those exactly.
Threshold BestThreshold(const tree::Penalties& penalties, const tree::Sums* bins, int32_t count,
                        const tree::Sums& missing, const tree::Sums& total, double floor);

}  // namespace graft::cpu
