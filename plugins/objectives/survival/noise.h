// The standard distributions of an accelerated failure time model's noise.
#pragma once

#include <cmath>

#include "graft/sdk/maths.h"

namespace graft::objectives {

enum class Noise { kNormal, kLogistic, kExtreme };

// A distribution at one point.
struct NoiseAt {
  double density;
  double slope;      // of -ln density
  double curvature;  // likewise
  double below;      // The smaller of these two chances keeps its relative accuracy.
  double above;
};

// The chance that a standard normal variable exceeds z >= 0: by a series, or far out by Laplace's
// continued fraction, z + 1 / (z + 2 / (z + ...)).
GRAFT_HD inline double NormalTail(double z, double density) {
  constexpr int kTerms = 32;
  double numerator = 1;
  double denominator = 1;
  if (z < 3) {
    for (int n = kTerms; n > 0; --n) {
      denominator *= 2 * n + 1;
      numerator = denominator + z * z * numerator;
    }
    return 0.5 - density * z * numerator / denominator;
  }
  for (int n = kTerms; n > 0; --n) {
    const double next = z * numerator + n * denominator;
    denominator = numerator;
    numerator = next;
  }
  return density * denominator / numerator;
}

// z may be infinite.
GRAFT_HD inline NoiseAt Evaluate(Noise noise, double z) {
  constexpr double kFar = 600;  // e^z is finite, and the tails are nothing
  z = Min(Max(z, -kFar), kFar);
  if (noise == Noise::kNormal) {
    constexpr double kPeak = 0.3989422804014327;  // 1 / sqrt(2 pi)
    const double density = kPeak * Exp(-z * z / 2);
    const double tail = density > 0 ? NormalTail(std::abs(z), density) : 0;
    return {density, z, 1, z < 0 ? tail : 1 - tail, z < 0 ? 1 - tail : tail};
  }
  const double odds = Exp(z);
  if (noise == Noise::kLogistic) {
    const double above = 1 / (1 + odds);
    const double below = odds * above;
    return {below * above, below - above, 2 * below * above, below, above};
  }
  const double above = Exp(-odds);
  const double below = odds < 1e-5 ? odds * (1 - odds / 2) : 1 - above;
  return {odds * above, odds - 1, odds, below, above};
}

}  // namespace graft::objectives
