#include "cpu/thresholds.h"

#include <algorithm>
#include <bit>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/thresholds.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graft::cpu::HWY_NAMESPACE {

using tree::Sums;

constexpr int32_t kChunk = 256;
constexpr int32_t kRun = 32;  // a whole number of any target's vectors

// A whole number below 2^51, added to this double's bits, makes their sum's. Unlike a cast, that
// vectorises on every target.
constexpr double kRounder = ieee::Format<double>::kRounder;

// The two sides of the split whose left is some extra sums and the bins below it.
struct Sides {
  Sides(const Sums& extra, const Sums& total)
      : left_g(kRounder - static_cast<double>(extra.g)),
        left_h(kRounder - static_cast<double>(extra.h)),
        right_g(left_g + static_cast<double>(total.g)),
        right_h(left_h + static_cast<double>(total.h)) {}

  // `below` has started from kRounder's bits.
  HWY_INLINE double Apply(const Sums& below, const auto& rule) const {
    const auto g = BitCast<double>(below.g);
    const auto h = BitCast<double>(below.h);
    return rule(g - left_g, h - left_h, right_g - g, right_h - h);
  }

  double left_g;
  double left_h;
  double right_g;
  double right_h;
};

// Most runs cannot reach the floor, and that is quicker to see than their scores.
HWY_INLINE bool MayReach(const tree::Penalties& penalties, const Sums* below, const Sides& sides,
                         double floor) {
  int64_t signs = -1;
  for (int32_t at = 0; at < kRun; ++at) {
    signs &= BitCast<int64_t>(
        sides.Apply(below[at], [&](auto... sums) { return penalties.Promise(sums..., floor); }));
  }
  return signs >= 0;
}

HWY_INLINE void KeepBest(const tree::Penalties& penalties, const Sums* below, const Sides& sides,
                         int32_t first_bin, Threshold& best) {
  HWY_ALIGN double scores[kRun];
  int64_t highest = 0;  // Scores are not negative, so their bits are in the same order.
  for (int32_t at = 0; at < kRun; ++at) {
    scores[at] = sides.Apply(below[at], [&](auto... sums) { return penalties.Score(sums...); });
    highest = std::max(highest, BitCast<int64_t>(scores[at]));
  }
  const auto score = BitCast<double>(highest);
  if (score == 0 || score < best.score) return;
  const auto at = static_cast<int32_t>(std::find(scores, scores + kRun, score) - scores);
  if (score > best.score || first_bin + at < best.bin) best = {score, first_bin + at, below[at]};
}

Threshold Best(const tree::Penalties& given, const Sums* bins, int32_t count, const Sums& missing,
               const Sums& total, double floor) {
  using Pair = int64_t __attribute__((vector_size(sizeof(Sums))));
  const tree::Penalties penalties = given;
  const Sides both[] = {{{}, total}, {missing, total}};
  const Sums start{BitCast<int64_t>(kRounder), BitCast<int64_t>(kRounder)};
  HWY_ALIGN Sums below[kChunk];
  Threshold best;
  auto running = std::bit_cast<Pair>(start);
  for (int32_t first = 0; first < count; first += kChunk) {
    const int32_t size = std::min(kChunk, count - first);
#pragma GCC unroll 8
    for (int32_t at = 0; at < size; ++at) {
      below[at] = std::bit_cast<Sums>(running);
      running += std::bit_cast<Pair>(bins[first + at]);
    }
    std::fill(below + size, below + (size + kRun - 1) / kRun * kRun, below[size - 1]);
    for (const Sides& sides : std::span(both, missing.empty() ? 1 : 2)) {
      for (int32_t at = 0; at < size; at += kRun) {
        if (!MayReach(penalties, below + at, sides, std::max(floor, best.score))) continue;
        KeepBest(penalties, below + at, sides, first + at, best);
      }
    }
  }
  return {best.score, best.bin, best.left - start};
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
