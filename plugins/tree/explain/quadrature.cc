#include "tree/explain/quadrature.h"

#include <utility>

namespace graft::tree {
namespace {

// What the Legendre polynomials up to degree n say at one point of [-1, 1].
struct Legendre {
  Legendre(int32_t n, double x) {
    double previous = 0;
    double value = 1;
    for (int32_t k = 0; k < n; ++k) {
      squares += (2 * k + 1) * value * value;
      previous = std::exchange(value, ((2 * k + 1) * x * value - k * previous) / (k + 1));
      if ((value < 0) != (previous < 0)) ++roots_above;
    }
  }

  int32_t roots_above = 0;  // of the last polynomial: by Sturm's theorem, the changes of sign
  double squares = 0;       // at a root, one over its weight
};

}  // namespace

// Bisection needs no cosine to start from, and so gives the same bits with any maths library.
std::vector<QuadraturePoint> GaussLegendre(int32_t points) {
  constexpr int kHalvings = 50;
  std::vector<QuadraturePoint> rule;
  for (int32_t above = 0; above < points; ++above) {
    double x = 0;
    double step = 0.5;
    for (int halving = 0; halving < kHalvings; ++halving, step /= 2) {
      x += Legendre(points, x).roots_above > above ? step : -step;
    }
    rule.push_back({(1 + x) / 2, 1 / Legendre(points, x).squares});
  }
  return rule;
}

}  // namespace graft::tree
