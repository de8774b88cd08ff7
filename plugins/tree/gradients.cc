#include "tree/gradients.h"

#include "graft/sdk/reduce.h"

namespace graft::tree {
namespace {

// With fewer rows, narrow sums save no time worth having.
constexpr int64_t kLeastNarrowRows = 4096;
// Narrow sums must leave the typical value kNarrowBits - kMostSpread bits.
constexpr int64_t kMostSpread = 10;
// Nor may they leave more than one row in kLightShare a Hessian of under kLightUnits, as they would
// a minority of light rows, which the typical value does not show.
constexpr int64_t kLightUnits = 4;
constexpr int64_t kLightShare = 64;

// The binary exponents of some values, biased so that zero and subnormal values have 0.
struct Spread {
  static constexpr int32_t kBias = ieee::Format<float>::kBias;

  int32_t highest = 0;
  int64_t sum = 0;
  int64_t nonzero = 0;

  GRAFT_HD static Spread Of(float value) {
    const int32_t exponent = ieee::Exponent(value) + kBias;
    return {exponent, exponent, Min(exponent, 1)};
  }
  GRAFT_HD void Merge(const Spread& other) {
    highest = Max(highest, other.highest);
    sum += other.sum;
    nonzero += other.nonzero;
  }

  int32_t exponent() const { return highest - kBias; }
  bool finite() const { return highest <= 2 * kBias; }
  bool NeedsWide() const { return (highest - kMostSpread) * nonzero > sum; }
};

struct Spreads {
  Spread g;
  Spread h;
  GRAFT_HD void Merge(const Spreads& other) {
    g.Merge(other.g);
    h.Merge(other.h);
  }
};

struct Sampled {
  int64_t g = 0;
  int64_t h = 0;
  int64_t rows = 0;
  int64_t light_rows = 0;  // sampled or not
  GRAFT_HD void Merge(const Sampled& other) {
    g += other.g;
    h += other.h;
    rows += other.rows;
    light_rows += other.light_rows;
  }
};

Spreads Measure(Context context, const float* g, const float* h, int64_t rows) {
  const auto spreads = Reduce<Spreads>(context, rows, [=] GRAFT_HD(int64_t row) {
    return Spreads{Spread::Of(g[row]), Spread::Of(h[row])};
  });
  if (!spreads.g.finite() || !spreads.h.finite())
    throw Error("a gradient or Hessian is not finite");
  return spreads;
}

template <class Pair>
Sampled Store(Context context, const Gradients& from, int64_t rows, Pair* pairs) {
  using Integer = decltype(Pair::g);
  return Reduce<Sampled>(context, rows, [=] GRAFT_HD(int64_t row) {
    const Sums units = from.scale.Round(from.g[row], from.h[row]);
    pairs[row].g = static_cast<Integer>(units.g);
    pairs[row].h = static_cast<Integer>(units.h);
    const int64_t mask = from.sample.Has(static_cast<uint32_t>(row)) ? -1 : 0;
    const bool light = static_cast<uint64_t>(units.h - 1) < kLightUnits - 1;
    return Sampled{units.g & mask, units.h & mask, -mask, light ? 1 : 0};
  });
}

}  // namespace

Gradients GradientRounder::Round(const graft::Round& round, int32_t output,
                                 const GrowthOptions& options) {
  const int64_t rows = round.gradients.rows();
  const uint64_t key = Derive(RoundKey(options.seed, round.number, output), Purpose::kRows);
  Gradients result;
  result.g = round.gradients.Column(output);
  result.h = round.hessians.Column(output);
  result.sample = Subset::WithChance(key, options.subsample);

  const auto [g, h] = Measure(context_, result.g, result.h, rows);
  const bool automatic = options.gradient_width == "auto";
  bool wide = automatic ? rows < kLeastNarrowRows || g.NeedsWide() || h.NeedsWide()
                        : options.gradient_width == "wide";
  result.wide_scale = Scale::Fit(g.exponent(), h.exponent(), WideBits(rows));

  Sampled sampled;
  if (!wide) {
    narrow_.Resize(rows);
    result.scale = Scale::Fit(g.exponent(), h.exponent(), kNarrowBits);
    sampled = Store(context_, result, rows, narrow_.data());
    wide = automatic && sampled.light_rows * kLightShare > rows;
  }
  if (wide) {
    wide_.Resize(rows);
    result.scale = result.wide_scale;
    sampled = Store(context_, result, rows, wide_.data());
    result.wide = wide_.data();
  } else {
    result.narrow = narrow_.data();
  }
  result.sampled_rows = sampled.rows;
  result.total = {sampled.g, sampled.h};
  return result;
}

}  // namespace graft::tree
