// What the user has said of particular columns.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graft/dmatrix.h"
#include "tree/options.h"

namespace graft::tree {

// Each list is empty if it says nothing.
struct Constraints {
  // Throws at a parameter that does not suit these columns.
  Constraints(const GrowthOptions& options, std::span<const Column> columns);

  // The features that may follow these on a path: they themselves, and every set that has them all.
  std::vector<uint32_t> Companions(std::span<const int32_t> path) const;

  int32_t features;
  std::vector<double> weights;                     // by feature: its relative chance to be sampled
  std::vector<int8_t> directions;                  // by feature: 1 to rise, -1 to fall, or 0
  std::vector<std::vector<int32_t>> interactions;  // each set rises
};

}  // namespace graft::tree
