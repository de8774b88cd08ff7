#include "oracle/sample.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "tree/random.h"

namespace graft::oracle {
namespace {

// Whether the values lie, on average, more than ten powers of two below the largest.
bool SpreadsWidely(std::span<const float> values) {
  const int highest = HighestExponent(values);
  int64_t excess = 0;
  for (const float value : values) {
    if (std::isnormal(value)) excess += highest - std::ilogb(value) - 10;
  }
  return excess > 0;
}

// Whether over one row in 64 has a Hessian that is positive, but under four narrow units.
bool HasLightMinority(std::span<const float> hessians) {
  const double limit = std::ldexp(3.5, HighestExponent(hessians) - (tree::kNarrowBits - 1));
  return 64 * std::ranges::count_if(hessians, [&](float h) { return h > 0 && h < limit; }) >
         std::ssize(hessians);
}

std::vector<int32_t> Keep(std::vector<int32_t> features, const std::vector<double>& weights,
                          double share, uint64_t key) {
  std::ranges::sort(features, {}, [&](int32_t feature) { return Draw(key, feature); });
  if (!weights.empty()) {
    std::ranges::stable_sort(features, {}, [&](int32_t feature) {
      return -Log(1 - Uniform(key, feature)) / weights[feature];
    });
  }
  features.resize(std::max<size_t>(1, static_cast<float>(share * std::ssize(features))));
  return features;
}

// The size at and above which a row is certain to be taken.
double Threshold(const std::vector<double>& sizes, double wanted) {
  const double largest = std::ranges::max(sizes);
  const double scale = std::ldexp(
      1, tree::WideBits(std::ssize(sizes)) - 1 - (largest > 0 ? std::ilogb(largest) : 0));
  double threshold = INFINITY;
  for (double certain = 0;;) {
    int64_t units = 0;
    for (const double size : sizes)
      units += size < threshold ? static_cast<int64_t>(size * scale) : 0;
    threshold = static_cast<double>(units) / scale / (wanted - certain);
    const auto now = static_cast<double>(
        std::ranges::count_if(sizes, [&](double size) { return size >= threshold; }));
    if (now == certain || now >= wanted) return threshold;
    certain = now;
  }
}

}  // namespace

int HighestExponent(std::span<const float> values) {
  int highest = FLT_MIN_EXP - 2;
  for (const float value : values) {
    if (std::isnormal(value)) highest = std::max(highest, std::ilogb(value));
  }
  return highest;
}

std::vector<bool> SampleRows(Task& task) {
  const size_t rows = task.gradients[0].size();
  std::vector<double> chances(rows, task.rules.subsample);
  const bool by_gradient =
      task.rules.sampling_method == "gradient_based" && task.rules.subsample < 1;
  if (by_gradient) {
    std::vector<double> sizes(rows);
    for (size_t row = 0; row < rows; ++row) {
      for (size_t k = 0; k < task.gradients.size(); ++k) {
        const double g = task.gradients[k][row];
        const double h = task.hessians[k][row];
        sizes[row] += g * g + 0.1 * (h * h);
      }
      sizes[row] = std::sqrt(sizes[row]);
    }
    const double threshold = Threshold(sizes, task.rules.subsample * static_cast<double>(rows));
    for (size_t row = 0; row < rows; ++row)
      chances[row] = sizes[row] >= threshold ? 1 : sizes[row] / threshold;
  }
  std::vector<bool> taken(rows);
  for (size_t row = 0; row < rows; ++row) {
    taken[row] = tree::Subset::WithChance(Derive(task.key, Purpose::kRows), chances[row]).Has(row);
    const double factor = taken[row] && chances[row] > 0 ? 1 / chances[row] : 0;
    for (size_t k = 0; by_gradient && k < task.gradients.size(); ++k) {
      task.gradients[k][row] = static_cast<float>(task.gradients[k][row] * factor);
      task.hessians[k][row] = static_cast<float>(task.hessians[k][row] * factor);
    }
  }
  return taken;
}

bool IsWide(const Task& task) {
  if (task.rules.gradient_width != "auto") return task.rules.gradient_width == "wide";
  const std::vector<float> hessians = Joined(task.hessians);
  return task.gradients[0].size() < 4096 || SpreadsWidely(Joined(task.gradients)) ||
         SpreadsWidely(hessians) || HasLightMinority(hessians);
}

std::vector<int32_t> SampleFeatures(const Task& task, uint64_t path,
                                    const std::vector<int32_t>& above) {
  const Rules& rules = task.rules;
  std::vector<int32_t> features(task.features.size());
  std::iota(features.begin(), features.end(), 0);
  features = Keep(features, rules.weights, rules.colsample_bytree,
                  Derive(task.key, Purpose::kTreeColumns));
  features = Keep(features, rules.weights, rules.colsample_bylevel,
                  Derive(Derive(task.key, Purpose::kLevelColumns), above.size()));
  features = Keep(features, rules.weights, rules.colsample_bynode,
                  Derive(Derive(task.key, Purpose::kNodeColumns), path));
  if (rules.sets.empty() || above.empty()) return features;
  std::erase_if(features, [&](int32_t feature) {
    return std::ranges::count(above, feature) == 0 &&
           std::ranges::none_of(rules.sets, [&](const std::vector<double>& set) {
             const auto has = [&](int32_t member) { return std::ranges::count(set, member) > 0; };
             return has(feature) && std::ranges::all_of(above, has);
           });
  });
  return features;
}

}  // namespace graft::oracle
