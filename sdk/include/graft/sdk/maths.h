// Exp and Log, for float and double, with the same bits on every instruction set and device.
//
// Each maths library rounds its own way, so these use only +, -, *, / and bit casts, which IEEE 754
// pins down. They have no branch, so a loop over them vectorises. The error is under 2 ulp.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "graft/sdk/portable.h"

namespace graft {

// std::bit_cast, which not every GPU compiler takes.
template <class To, class From>
GRAFT_HD inline To BitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

// By value, so that a kernel can pass a constant. If either is NaN, they give `a`.
template <class T>
GRAFT_HD constexpr T Min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
GRAFT_HD constexpr T Max(T a, T b) {
  return a < b ? b : a;
}

// An integer that sorts as the float does. -0 equals +0.
GRAFT_HD inline uint32_t SortKey(float value) {
  constexpr uint32_t kSign = 1U << 31;
  const auto bits = BitCast<uint32_t>(value);
  return bits < kSign ? kSign + bits : kSign - (bits - kSign);
}

namespace ieee {

template <std::floating_point T>
struct Format {
  static constexpr bool kSingle = std::same_as<T, float>;
  using Bits = std::conditional_t<kSingle, uint32_t, uint64_t>;

  static constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  static constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;
  static constexpr T kLeastNormal = std::numeric_limits<T>::min();
  static constexpr T kInfinity = std::numeric_limits<T>::infinity();
  static constexpr T kNaN = std::numeric_limits<T>::quiet_NaN();
  // A small number added to this is rounded to a whole one, which lands in the sum's lowest bits.
  static constexpr T kRounder = Bits{3} << (kFractionBits - 1);
};

// Of a normal x, the e for which 2^e <= |x| < 2^(e + 1).
template <std::floating_point T>
GRAFT_HD inline int32_t Exponent(T x) {
  using F = Format<T>;
  const auto without_sign = BitCast<typename F::Bits>(x) << 1;
  return static_cast<int32_t>(without_sign >> (F::kFractionBits + 1)) - F::kBias;
}

// The result must be a normal number.
template <std::floating_point T>
GRAFT_HD inline T PowerOfTwo(int32_t exponent) {
  using F = Format<T>;
  return BitCast<T>(static_cast<typename F::Bits>(exponent + F::kBias) << F::kFractionBits);
}

// condition ? a : b. A compiler may turn several such choices into branches, but not this form.
template <std::floating_point T>
GRAFT_HD inline T Select(bool condition, T a, T b) {
  using Bits = typename Format<T>::Bits;
  const Bits mask = Bits{0} - condition;
  return BitCast<T>((BitCast<Bits>(a) & mask) | (BitCast<Bits>(b) & ~mask));
}

// ln 2 = kLn2High + kLn2Low. The first has so few bits that an exponent times it is exact.
inline constexpr double kLn2High = 0x1.62e4p-1;
inline constexpr double kLn2Low = 0x1.7f7d1cf79abcap-20;

// 1/n! + r/(n + 1)! + r^2/(n + 2)! + ..., up to the term over kLast!.
template <int kLast, int kN, int64_t kFactorial, class T>
GRAFT_HD inline T ExpSeries(T r) {
  constexpr T kCoefficient = T{1} / static_cast<T>(kFactorial);
  if constexpr (kN == kLast) {
    return kCoefficient;
  } else {
    return kCoefficient + r * ExpSeries<kLast, kN + 1, (kN + 1) * kFactorial>(r);
  }
}

// 2/n + z 2/(n + 2) + z^2 2/(n + 4) + ..., up to the term over kLast.
template <int kLast, int kN, class T>
GRAFT_HD inline T LogSeries(T z) {
  constexpr T kCoefficient = T{2} / kN;
  if constexpr (kN == kLast) {
    return kCoefficient;
  } else {
    return kCoefficient + z * LogSeries<kLast, kN + 2>(z);
  }
}

}  // namespace ieee

// With x = k ln 2 + r and |r| <= ln 2 / 2, e^x is 2^k times a short Taylor series in r.
template <std::floating_point T>
GRAFT_HD inline T Exp(T x) {
  using F = ieee::Format<T>;
  constexpr T kLimit = F::kSingle ? 105 : 750;  // past it, the result is zero or infinite
  constexpr T kLog2E = 1 / (ieee::kLn2High + ieee::kLn2Low);
  x = Min(Max(x, -kLimit), kLimit);
  const T rounded = x * kLog2E + F::kRounder;
  const T k = rounded - F::kRounder;
  const T r = (x - k * static_cast<T>(ieee::kLn2High)) - k * static_cast<T>(ieee::kLn2Low);
  const T series = 1 + (r + r * r * ieee::ExpSeries<(F::kSingle ? 7 : 13), 2, 2>(r));
  // 2^k comes in two halves, since it may be out of range when the result is not.
  const int32_t exponent = static_cast<int16_t>(BitCast<typename F::Bits>(rounded));
  const int32_t half = exponent >> 1;
  return series * ieee::PowerOfTwo<T>(half) * ieee::PowerOfTwo<T>(exponent - half);
}

// With x = 2^k (1 + f) and 1 + f within a factor of sqrt(2) of 1, ln x is k ln 2 + 2 atanh(s),
// where s = f / (2 + f). The series starts with 2s = f - sf, and f is exact.
template <std::floating_point T>
GRAFT_HD inline T Log(T x) {
  using F = ieee::Format<T>;
  using Bits = typename F::Bits;
  constexpr Bits kImplicitOne = Bits{1} << F::kFractionBits;
  constexpr T kRootOfHalf = 0.70710678118654752;
  const bool subnormal = x < F::kLeastNormal;
  const T normal = ieee::Select(subnormal, x * static_cast<T>(kImplicitOne), x);
  // The offset makes the exponent step up at sqrt(2), not at 2.
  const Bits offset = BitCast<Bits>(T{1}) - BitCast<Bits>(kRootOfHalf);
  const Bits bits = BitCast<Bits>(normal) + offset;
  const T k = static_cast<T>(ieee::Exponent(BitCast<T>(bits))) -
              ieee::Select<T>(subnormal, F::kFractionBits, 0);
  const T f = BitCast<T>(bits % kImplicitOne + BitCast<Bits>(kRootOfHalf)) - 1;
  const T s = f / (2 + f);
  const T rest = s * (f - s * s * ieee::LogSeries<(F::kSingle ? 9 : 21), 3>(s * s));
  const T log =
      k * static_cast<T>(ieee::kLn2High) + (f - (rest - k * static_cast<T>(ieee::kLn2Low)));
  const T if_positive = ieee::Select(x < F::kInfinity, log, x);
  return ieee::Select(x > 0, if_positive, ieee::Select(x == 0, -F::kInfinity, F::kNaN));
}

// ln(1 + x) for a finite x above -1. The second term restores what rounding the sum lost.
template <std::floating_point T>
GRAFT_HD inline T Log1p(T x) {
  const T sum = 1 + x;
  return Log(sum) + (x - (sum - 1)) / sum;
}

}  // namespace graft
