#include "oracle/cuts.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "graft/detail/random.h"
#include "oracle/sample.h"

namespace graft::oracle {
namespace {

constexpr size_t kSampleRows = 1 << 18;

float Finite(float value) { return value == 0 ? 0 : std::clamp(value, -FLT_MAX, FLT_MAX); }

std::vector<float> SortedValues(const std::vector<float>& values,
                                const std::vector<uint32_t>& rows) {
  std::vector<float> sorted;
  for (const uint32_t row : rows) {
    if (!std::isnan(values[row])) sorted.push_back(Finite(values[row]));
  }
  std::ranges::sort(sorted);
  return sorted;
}

// A bin takes an equal share of what is left, cut back to whole runs of equal values. It takes at
// least one run.
std::vector<float> EqualShares(const std::vector<float>& sorted, int64_t bins) {
  std::vector<float> lower;
  for (auto rest = sorted.begin(); rest != sorted.end(); --bins) {
    lower.push_back(*rest);
    if (bins == 1) break;
    const float first_beyond = rest[(sorted.end() - rest) / bins];
    rest = std::max(std::ranges::lower_bound(sorted, first_beyond),
                    std::ranges::upper_bound(sorted, *rest));
  }
  return lower;
}

std::vector<float> Cuts(const std::vector<float>& values, bool categorical, int64_t max_bin,
                        const std::vector<uint32_t>& rows, const std::vector<uint32_t>& sample) {
  std::vector<float> lower = SortedValues(values, rows);
  if (lower.empty()) return lower;
  if (categorical) {
    lower.resize(static_cast<size_t>(lower.back()) + 1);
    std::iota(lower.begin(), lower.end(), 0.0F);
    return lower;
  }
  const int64_t bins = lower.size() < values.size() ? max_bin - 1 : max_bin;
  lower.erase(std::unique(lower.begin(), lower.end()), lower.end());
  if (std::ssize(lower) > bins) lower = EqualShares(SortedValues(values, sample), bins);
  if (lower.empty()) return {-FLT_MAX};
  lower[0] = -FLT_MAX;
  return lower;
}

}  // namespace

std::vector<BinnedFeature> Bin(const Table& table, int64_t max_bin) {
  std::vector<uint32_t> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<uint32_t> sample = rows;
  std::ranges::sort(sample, {}, [](uint32_t row) { return Draw(Derive(0, Purpose::kCuts), row); });
  sample.resize(std::min(sample.size(), kSampleRows));

  std::vector<BinnedFeature> result;
  for (const std::vector<float>& values : table.features) {
    const bool categorical = table.categorical(result.size());
    const std::vector<float> lower = Cuts(values, categorical, max_bin, rows, sample);
    std::vector<int32_t> bins(values.size(), kNoBin);
    for (const uint32_t row : rows) {
      if (std::isnan(values[row])) continue;
      bins[row] = std::ranges::upper_bound(lower, Finite(values[row])) - lower.begin() - 1;
    }
    result.push_back({categorical, lower, bins});
  }
  return result;
}

std::vector<BinnedFeature> Regroup(std::vector<BinnedFeature> features,
                                   const std::vector<float>& hessians, int64_t max_bin) {
  std::vector<float> positive = hessians;
  std::ranges::replace_if(positive, [](float h) { return h < 0; }, 0);
  const auto scale =
      tree::Scale::Fit(0, HighestExponent(positive), tree::WideBits(std::ssize(hessians)));
  for (BinnedFeature& feature : features) {
    const int64_t wanted = max_bin - (std::ranges::count(feature.bins, kNoBin) > 0 ? 1 : 0);
    if (feature.categorical || std::ssize(feature.lower) <= wanted) continue;
    std::vector<int64_t> weights(feature.lower.size());
    for (size_t row = 0; row < hessians.size(); ++row) {
      if (feature.bins[row] != kNoBin)
        weights[feature.bins[row]] += scale.Round(0, hessians[row]).h;
    }
    std::vector<float> lower;
    std::vector<int32_t> group_of;
    int64_t held = 0;
    int64_t share = 0;
    for (auto bin = weights.begin(); bin != weights.end(); held += *bin++) {
      const int64_t to_come = wanted - std::ssize(lower);
      if (lower.empty() ||
          (to_come > 0 && (weights.end() - bin == to_come || held + *bin / 2 >= share))) {
        lower.push_back(feature.lower[bin - weights.begin()]);
        share = std::accumulate(bin, weights.end(), int64_t{0}) / to_come;
        held = 0;
      }
      group_of.push_back(static_cast<int32_t>(lower.size()) - 1);
    }
    feature.lower = lower;
    for (int32_t& bin : feature.bins) bin = bin == kNoBin ? kNoBin : group_of[bin];
  }
  return features;
}

}  // namespace graft::oracle
