// A sum of floats that is the same in any order, and over any ranks.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "graft/context.h"
#include "graft/view.h"

namespace graft {

// Of one column in host memory. Each exponent has an integer sum of its own.
inline double ExactSum(View<const float> values, Context context) {
  constexpr int kFractionBits = 23;
  constexpr int kExponents = 255;  // that finite floats have
  constexpr int kLeastPower = -149;
  std::array<int64_t, kExponents + 2> sums{};  // and then counts: of NaN or +inf, and of -inf
  for (int64_t row = 0; row < values.rows(); ++row) {
    const auto bits = std::bit_cast<uint32_t>(values(row));
    const uint32_t exponent = bits >> kFractionBits & kExponents;
    const int64_t size = bits % (1U << kFractionBits) + (exponent > 0 ? 1U << kFractionBits : 0);
    if (exponent == kExponents) {
      ++sums[kExponents + (values(row) < 0 ? 1 : 0)];
    } else {
      sums[std::max(exponent, 1U) - 1] += values(row) < 0 ? -size : size;
    }
  }
  if (context.shares_rows()) context.SumOverRanks(sums.data(), std::ssize(sums));
  double total = (sums[kExponents] > 0 ? INFINITY : 0) - (sums[kExponents + 1] > 0 ? INFINITY : 0);
  for (int at = 0; at < kExponents; ++at) total += std::ldexp(sums[at], kLeastPower + at);
  return total;
}

}  // namespace graft
