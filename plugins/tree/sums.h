// Gradients as integers, whose sums are the same in any order.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "graft/sdk/maths.h"

namespace graft::tree {

// The gradient and Hessian of one row, or their sums over many, in the units of a Scale.
struct alignas(16) Sums {
  int64_t g = 0;
  int64_t h = 0;

  GRAFT_HD Sums& operator+=(const Sums& other) { return *this = *this + other; }
  GRAFT_HD Sums operator+(const Sums& other) const { return {g + other.g, h + other.h}; }
  GRAFT_HD Sums operator-(const Sums& other) const { return {g - other.g, h - other.h}; }
  GRAFT_HD bool empty() const { return (g | h) == 0; }
};

// One row's gradient and Hessian at the narrow width. kNarrowRows of them add up within 32 bits.
struct alignas(4) Narrow {
  int16_t g;
  int16_t h;
};
inline constexpr int kNarrowBits = 15;
inline constexpr int64_t kNarrowRows = 1 << 16;

// As many bits as Scale can round to, while the sum of all rows fits.
constexpr int WideBits(int64_t rows) {
  return std::min<int>(50, 62 - std::bit_width(static_cast<uint64_t>(rows - 1)));
}

// Turns gradients into integers of a given width.
struct Scale {
  double g = 1;  // how many units make 1. Both are powers of two
  double h = 1;
  double most = 0;

  // For values below 2^(exponent + 1).
  static Scale Fit(int32_t g_exponent, int32_t h_exponent, int bits) {
    return {ieee::PowerOfTwo<double>(bits - 1 - g_exponent),
            ieee::PowerOfTwo<double>(bits - 1 - h_exponent), ieee::PowerOfTwo<double>(bits) - 1};
  }

  double InUnitsOfScore(double gain) const { return gain * (g * g / h); }

  // To the nearest unit. A positive Hessian stays positive, and a negative one counts as zero.
  GRAFT_HD Sums Round(float gradient, float hessian) const {
    const double units = Max(static_cast<double>(hessian) * h, 1.0);
    return {Nearest(Max(static_cast<double>(gradient) * g, -most)),
            Nearest(hessian > 0 ? units : 0.0)};
  }

 private:
  GRAFT_HD int64_t Nearest(double units) const {
    constexpr double kRounder = ieee::Format<double>::kRounder;
    return BitCast<int64_t>(Min(units, most) + kRounder) - BitCast<int64_t>(kRounder);
  }
};

}  // namespace graft::tree
