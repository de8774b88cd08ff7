// All that decides one tree.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "oracle/cuts.h"
#include "tree/options.h"

namespace graft::oracle {

// An array for each of the tree's outputs, with an item a row.
using Columns = std::vector<std::vector<float>>;

// The options, with their lists read. A list that was not given is empty.
struct Rules : tree::GrowthOptions {
  std::vector<double> weights;
  std::vector<double> directions;
  std::vector<std::vector<double>> sets;
};

struct Task {
  std::span<const BinnedFeature> features;
  const Rules& rules;
  uint64_t key = 0;
  Columns gradients;
  Columns hessians;
};

}  // namespace graft::oracle
