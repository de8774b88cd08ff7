// Turns a column's values into bins.
#pragma once

#include <cstdint>
#include <vector>

#include "oracle/table.h"

namespace graft::oracle {

inline constexpr int32_t kNoBin = -1;

struct BinnedFeature {
  bool categorical = false;
  std::vector<float> lower;   // the least value of each bin
  std::vector<int32_t> bins;  // of each row; kNoBin where the value is missing
};

std::vector<BinnedFeature> Bin(const Table& table, int64_t max_bin);

// For approx: at most `max_bin` bins, with about equal shares of the rows' Hessians.
std::vector<BinnedFeature> Regroup(std::vector<BinnedFeature> features,
                                   const std::vector<float>& hessians, int64_t max_bin);

}  // namespace graft::oracle
