#include "cpu/thresholds.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/thresholds.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graft::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using tree::Sums;

constexpr int32_t kChunk = 256;

// Exact below 2^51. Unlike a cast, it vectorises on every target.
HWY_INLINE double ToDouble(int64_t value) {
  constexpr double kRounder = ieee::Format<double>::kRounder;
  return BitCast<double>(value + BitCast<int64_t>(kRounder)) - kRounder;
}

// Raises each score to that of the split whose left side is `extra` plus the bins below.
HWY_INLINE void RaiseScores(const tree::Penalties penalties, const Sums* HWY_RESTRICT below,
                            int32_t count, const Sums extra, const Sums total,
                            double* HWY_RESTRICT scores) {
  const double total_g = ToDouble(total.g);
  const double total_h = ToDouble(total.h);
  for (int32_t at = 0; at < count; ++at) {
    const double g = ToDouble(below[at].g + extra.g);
    const double h = ToDouble(below[at].h + extra.h);
    scores[at] = Max(scores[at], penalties.Score(g, h, total_g - g, total_h - h));
  }
}

Threshold Best(const tree::Penalties& penalties, const Sums* bins, int32_t count,
               const Sums& missing, const Sums& total, double floor) {
  constexpr int32_t kPadding = 16;  // a whole number of any target's vectors
  const hn::CappedTag<double, kPadding> doubles;
  HWY_ALIGN Sums below[kChunk];
  HWY_ALIGN double scores[kChunk];
  Threshold best;
  Sums running;
  for (int32_t first = 0; first < count; first += kChunk) {
    const int32_t size = std::min(kChunk, count - first);
    const int32_t padded = (size + kPadding - 1) / kPadding * kPadding;
    for (int32_t at = 0; at < size; ++at) {
      below[at] = running;
      running += bins[first + at];
    }
    std::fill(below + size, below + padded, below[size - 1]);
    std::fill_n(scores, padded, 0);
    RaiseScores(penalties, below, padded, {}, total, scores);
    if (!missing.empty()) RaiseScores(penalties, below, padded, missing, total, scores);

    auto highest = hn::Zero(doubles);
    for (int32_t at = 0; at < padded; at += hn::Lanes(doubles)) {
      highest = hn::Max(highest, hn::Load(doubles, scores + at));
    }
    const double score = hn::GetLane(hn::MaxOfLanes(doubles, highest));
    if (score <= best.score || score < floor) continue;
    const auto at = static_cast<int32_t>(std::find(scores, scores + size, score) - scores);
    best = {score, first + at, below[at]};
  }
  return best;
}

}  // namespace graft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graft::cpu {

HWY_EXPORT(Best);

Threshold BestThreshold(const tree::Penalties& penalties, const tree::Sums* bins, int32_t count,
                        const tree::Sums& missing, const tree::Sums& total, double floor) {
  return HWY_DYNAMIC_DISPATCH(Best)(penalties, bins, count, missing, total, floor);
}

}  // namespace graft::cpu
#endif
