#include "tree/column_sampler.h"

#include <algorithm>
#include <numeric>

namespace graft::tree {
namespace {

Subset Lowest(const std::vector<int32_t>& features, double share, uint64_t key) {
  if (share == 1) return {};
  std::vector<uint32_t> draws(features.size());
  std::ranges::transform(features, draws.begin(), [&](int32_t one) { return Draw(key, one); });
  // In single precision 0.7 of 10 is 7, as the user meant.
  const auto wanted = static_cast<int64_t>(static_cast<float>(share * std::ssize(draws)));
  const auto last = draws.begin() + std::clamp<int64_t>(wanted, 1, std::ssize(draws)) - 1;
  std::ranges::nth_element(draws, last);
  return {key, *last};
}

}  // namespace

ColumnSampler::ColumnSampler(const GrowthOptions& options, int32_t features, uint64_t tree_key)
    : options_(options), key_(tree_key) {
  if (options.colsample_bytree * options.colsample_bylevel * options.colsample_bynode == 1) return;
  std::vector<int32_t> all(features);
  std::iota(all.begin(), all.end(), 0);
  tree_ = Thin(std::move(all), options.colsample_bytree, Derive(key_, Purpose::kTreeColumns));
}

ColumnFilter ColumnSampler::For(int32_t depth, uint64_t path) {
  while (std::ssize(levels_) <= depth) {
    const uint64_t key = Derive(Derive(key_, Purpose::kLevelColumns), levels_.size());
    levels_.push_back(Thin(tree_.features, options_.colsample_bylevel, key));
  }
  const Stage& level = levels_[depth];
  const uint64_t key = Derive(Derive(key_, Purpose::kNodeColumns), path);
  return {tree_.subset, level.subset, Lowest(level.features, options_.colsample_bynode, key)};
}

ColumnSampler::Stage ColumnSampler::Thin(std::vector<int32_t> features, double share,
                                         uint64_t key) {
  const Subset subset = Lowest(features, share, key);
  std::erase_if(features, [&](int32_t feature) { return !subset.Has(feature); });
  return {subset, std::move(features)};
}

}  // namespace graft::tree
