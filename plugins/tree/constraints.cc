#include "tree/constraints.h"

#include <algorithm>

#include "tree/bit_set.h"
#include "tree/column_lists.h"

namespace graft::tree {

Constraints::Constraints(const GrowthOptions& options, std::span<const Column> columns)
    : features(static_cast<int32_t>(columns.size())),
      weights(ReadColumnNumbers("feature_weights", options.feature_weights, columns, 1)),
      interactions(
          ReadColumnSets("interaction_constraints", options.interaction_constraints, columns)) {
  if (!weights.empty() && (std::ranges::min(weights) < 0 || std::ranges::max(weights) == 0)) {
    throw Error("feature_weights=" + options.feature_weights +
                ": none may be negative, and one must be positive");
  }
  for (const double direction :
       ReadColumnNumbers("monotone_constraints", options.monotone_constraints, columns, 0)) {
    if (direction != -1 && direction != 0 && direction != 1) {
      throw Error("monotone_constraints=" + options.monotone_constraints +
                  ": each must be 1, 0 or -1");
    }
    directions.push_back(static_cast<int8_t>(direction));
  }
  if (std::ranges::count(directions, 0) == features) directions.clear();
  for (std::vector<int32_t>& set : interactions) std::ranges::sort(set);
}

std::vector<uint32_t> Constraints::Companions(std::span<const int32_t> path) const {
  std::vector<uint32_t> companions(WordsFor(features));
  for (const int32_t feature : path) SetBit(companions.data(), feature);
  for (const std::vector<int32_t>& set : interactions) {
    const auto has = [&](int32_t feature) { return std::ranges::binary_search(set, feature); };
    if (!std::ranges::all_of(path, has)) continue;
    for (const int32_t feature : set) SetBit(companions.data(), feature);
  }
  return companions;
}

}  // namespace graft::tree
