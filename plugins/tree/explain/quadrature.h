#pragma once

#include <cstdint>
#include <vector>

namespace graft::tree {

struct QuadraturePoint {
  double place;
  double weight;
};

// The Gauss-Legendre rule on [0, 1], which integrates any polynomial of degree under 2 * `points`.
std::vector<QuadraturePoint> GaussLegendre(int32_t points);

}  // namespace graft::tree
