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
  int64_t light_rows = 0;  // sampled or not
  GRAFT_HD void Merge(const Sampled& other) {
    g += other.g;
    h += other.h;
    light_rows += other.light_rows;
  }
};

Spreads Measure(Context context, const float* g, const float* h, int64_t rows) {
  const auto spreads = Reduce<Spreads>(context, rows, [=] GRAFT_HD(int64_t row) {
    return Spreads{Spread::Of(g[row]), Spread::Of(h[row])};
  });
  if (!spreads.g.finite() || !spreads.h.finite())
    throw Error("a gradient or Hessian is not finite");
  return OverAllRows(context, spreads);
}

// With a choice of limits inside it, the loop would not vectorise.
template <bool kOwnLimits, class Pair>
Sampled Store(Context context, const Gradients& from, int64_t rows, Pair* pairs) {
  using Integer = decltype(Pair::g);
  return ReduceAll<Sampled>(context, rows, [=] GRAFT_HD(int64_t row) {
    const Sums units = from.scale.Round(from.g[row], from.h[row]);
    pairs[row].g = static_cast<Integer>(units.g);
    pairs[row].h = static_cast<Integer>(units.h);
    const Subset sample{from.sample.key, kOwnLimits ? from.sample.limits[row] : from.sample.limit};
    const int64_t mask = sample.Has(static_cast<uint32_t>(row)) ? -1 : 0;
    const bool light = static_cast<uint64_t>(units.h - 1) < kLightUnits - 1;
    return Sampled{units.g & mask, units.h & mask, light ? 1 : 0};
  });
}

}  // namespace

std::vector<Gradients> GradientRounder::Round(View<const float> g, View<const float> h,
                                              Subset sample, int64_t all_rows,
                                              const GrowthOptions& options) {
  const int64_t rows = g.rows();
  std::vector<Gradients> targets(g.columns());
  Spreads all;
  for (int64_t k = 0; Gradients & target : targets) {
    target.g = g.Column(k);
    target.h = h.Column(k++);
    target.sample = sample;
    const Spreads own = Measure(context_, target.g, target.h, rows);
    target.wide_scale = Scale::Fit(own.g.exponent(), own.h.exponent(), WideBits(all_rows));
    all.Merge(own);
  }

  // Returns how many Hessians are light.
  const auto store = [&]<class Pair>(Buffer<Pair>& pairs, const Pair* Gradients::* field,
                                     int bits) {
    pairs.Resize(rows * g.columns());
    int64_t light = 0;
    for (Pair* next = pairs.data(); Gradients & target : targets) {
      target.scale = Scale::Fit(all.g.exponent(), all.h.exponent(), bits);
      target.narrow = nullptr;
      target.*field = next;
      const Sampled sampled =
          (sample.limits != nullptr ? Store<true, Pair> : Store<false, Pair>)(context_, target,
                                                                              rows, next);
      target.total = {sampled.g, sampled.h};
      light += sampled.light_rows;
      next += rows;
    }
    return light;
  };
  const bool automatic = options.gradient_width == "auto";
  bool wide = automatic ? all_rows < kLeastNarrowRows || all.g.NeedsWide() || all.h.NeedsWide()
                        : options.gradient_width == "wide";
  if (!wide) {
    const int64_t light = store(narrow_, &Gradients::narrow, kNarrowBits);
    wide = automatic && light * kLightShare > all_rows * g.columns();
  }
  if (wide) store(wide_, &Gradients::wide, WideBits(all_rows));
  return targets;
}

}  // namespace graft::tree
