#include "tree/column_sampler.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>

#include "graft/detail/random.h"
#include "graft/sdk/maths.h"
#include "tree/bit_set.h"

namespace graft::tree {

ColumnSampler::ColumnSampler(const GrowthOptions& options, const Constraints& constraints,
                             uint64_t tree_key)
    : options_(options), constraints_(constraints), key_(tree_key) {
  if (options.colsample_bytree * options.colsample_bylevel * options.colsample_bynode == 1) return;
  tree_.resize(constraints.features);
  std::iota(tree_.begin(), tree_.end(), 0);
  tree_ = Thin(std::move(tree_), options.colsample_bytree, Derive(key_, Purpose::kTreeColumns));
  if (options.colsample_bytree < 1) tree_set_ = AsSet(tree_);
}

bool ColumnSampler::ChoosesByNode() const {
  return SamplesByNode() || !constraints_.interactions.empty();
}

bool ColumnSampler::SamplesByNode() const {
  return options_.colsample_bylevel * options_.colsample_bynode < 1;
}

FeatureSet ColumnSampler::OfNode(uint64_t path, std::span<const int32_t> above) {
  FeatureSet set;
  if (SamplesByNode()) {
    const bool by_level = options_.colsample_bylevel < 1;
    while (by_level && levels_.size() <= above.size()) {
      const uint64_t key = Derive(Derive(key_, Purpose::kLevelColumns), levels_.size());
      levels_.emplace_back(Thin(tree_, options_.colsample_bylevel, key)).shrink_to_fit();
    }
    const uint64_t key = Derive(Derive(key_, Purpose::kNodeColumns), path);
    set = AsSet(Thin(by_level ? levels_[above.size()] : tree_, options_.colsample_bynode, key));
  }
  if (constraints_.interactions.empty() || above.empty()) return set;
  FeatureSet companions = constraints_.Companions(above);
  std::ranges::transform(set, companions, companions.begin(), std::bit_and());
  return companions;
}

// The lowest draws win. With weights they run a race, in which each feature arrives after an
// exponential time whose rate is its weight.
std::vector<int32_t> ColumnSampler::Thin(std::vector<int32_t> features, double share,
                                         uint64_t key) const {
  if (share == 1) return features;
  const std::vector<double>& weights = constraints_.weights;
  std::vector<std::tuple<double, uint32_t, int32_t>> ranks;
  ranks.reserve(features.size());
  for (const int32_t feature : features) {
    const double time =
        weights.empty() ? 0 : -Log(1 - Uniform(key, feature)) / (weights[feature] + 0.0);
    ranks.emplace_back(time, Draw(key, feature), feature);
  }
  // In single precision 0.7 of 10 is 7, as the user meant.
  const auto wanted = static_cast<int64_t>(static_cast<float>(share * std::ssize(ranks)));
  features.resize(std::clamp<int64_t>(wanted, 1, std::ssize(ranks)));
  std::ranges::nth_element(ranks, ranks.begin() + std::ssize(features) - 1);
  for (size_t at = 0; at < features.size(); ++at) features[at] = std::get<2>(ranks[at]);
  return features;
}

FeatureSet ColumnSampler::AsSet(std::span<const int32_t> features) const {
  FeatureSet set(WordsFor(constraints_.features));
  for (const int32_t feature : features) SetBit(set.data(), feature);
  return set;
}

}  // namespace graft::tree
