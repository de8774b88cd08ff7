#include "tree/row_sampler.h"

#include <cmath>

#include "graft/sdk/sum.h"
#include "tree/sums.h"

namespace graft::tree {
namespace {

// What a squared Hessian counts for in a row's size, beside its squared gradient.
constexpr double kHessianShare = 0.1;

Magnitude MeasureSizes(Context context, const Sample& all, double* sizes) {
  return ReduceAll<Magnitude>(context, all.g.rows(), [=] GRAFT_HD(int64_t row) {
    double square = 0;
    for (int64_t k = 0; k < all.g.columns(); ++k) {
      const double g = all.g(row, k);
      const double h = all.h(row, k);
      square += g * g + kHessianShare * (h * h);
    }
    sizes[row] = sqrt(square);  // which IEEE 754 rounds exactly
    return Magnitude{ieee::Exponent(sizes[row])};
  });
}

// The rows on either side of a threshold.
struct Sides {
  int64_t certain = 0;
  int64_t units = 0;  // of the others' sizes
  GRAFT_HD void Merge(const Sides& other) {
    certain += other.certain;
    units += other.units;
  }
};

// That at which the chances add up to `wanted`. Each step finds it for the rows that are certain so
// far, which may make more so. Even one that stops early leaves the sums unbiased.
double FindThreshold(Context context, const double* sizes, Share rows, Magnitude largest,
                     double wanted) {
  constexpr int kMostSteps = 32;
  const auto scale =
      ieee::PowerOfTwo<double>(WideBits(rows.total) - 1 - Max(largest.exponent, -900));
  double threshold = ieee::Format<double>::kInfinity;
  for (int64_t step = 0, certain = -1; step < kMostSteps; ++step) {
    const auto sides = ReduceAll<Sides>(context, rows.count, [=] GRAFT_HD(int64_t row) {
      const bool above = sizes[row] >= threshold;
      return Sides{above ? 1 : 0, static_cast<int64_t>(above ? 0 : sizes[row] * scale)};
    });
    if (sides.certain == certain || static_cast<double>(sides.certain) >= wanted) break;
    certain = sides.certain;
    threshold = static_cast<double>(sides.units) / scale / (wanted - static_cast<double>(certain));
  }
  return threshold;
}

void ScaleUp(Context context, const Sample& all, const double* sizes, double threshold,
             uint64_t key, uint32_t* limits, View<float> g, View<float> h) {
  ForEach(context, g.rows(), [=] GRAFT_HD(int64_t row) {
    const double chance = sizes[row] >= threshold ? 1 : sizes[row] / threshold;
    const Subset own = Subset::WithChance(key, chance);
    limits[row] = own.limit;
    const double factor = chance > 0 && own.Has(static_cast<uint32_t>(row)) ? 1 / chance : 0;
    for (int64_t k = 0; k < g.columns(); ++k) {
      g(row, k) = static_cast<float>(all.g(row, k) * factor);
      h(row, k) = static_cast<float>(all.h(row, k) * factor);
    }
  });
}

}  // namespace

Sample RowSampler::Draw(const Sample& all, Share share, uint64_t tree_key,
                        const GrowthOptions& options) {
  const uint64_t key = StartingAt(Derive(tree_key, Purpose::kRows), share.first);
  if (options.sampling_method == "uniform" || options.subsample == 1) {
    return {all.g, all.h, Subset::WithChance(key, options.subsample)};
  }
  const int64_t rows = all.g.rows();
  const int64_t cells = rows * all.g.columns();
  sizes_.Resize(rows);
  limits_.Resize(rows);
  scaled_.Resize(2 * cells);
  const Magnitude largest = MeasureSizes(context_, all, sizes_.data());
  if (!largest.finite()) return all;  // Rounding reports it.
  const double threshold = FindThreshold(context_, sizes_.data(), share, largest,
                                         options.subsample * static_cast<double>(share.total));
  const auto g = View<float>::ColumnMajor(scaled_.data(), rows, all.g.columns(), context_.device());
  const auto h = View<float>::ColumnMajor(g.data() + cells, rows, g.columns(), context_.device());
  ScaleUp(context_, all, sizes_.data(), threshold, key, limits_.data(), g, h);
  return {g, h, {.key = key, .limits = limits_.data()}};
}

}  // namespace graft::tree
