// The five types of importance, side by side.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "graft/inspect.h"
#include "graft/internal/importance_names.h"
#include "models.h"

namespace graft::command {

struct RankedFeature {
  size_t column;
  std::string name;
  std::array<double, kImportanceNames.size()> scores = {};

  double score(ImportanceType type) const { return scores[static_cast<size_t>(type)]; }
};

// By falling total gain.
inline std::vector<RankedFeature> RankFeatures(const Model& model) {
  std::vector<RankedFeature> features;
  for (std::string& name : FeatureNames(model))
    features.push_back({features.size(), std::move(name)});
  for (size_t type = 0; type < kImportanceNames.size(); ++type) {
    const std::vector<double> scores = Importance(model, static_cast<ImportanceType>(type));
    for (RankedFeature& feature : features) feature.scores[type] = scores[feature.column];
  }
  std::ranges::stable_sort(features, std::greater(), [](const RankedFeature& feature) {
    return feature.score(ImportanceType::kTotalGain);
  });
  return features;
}

}  // namespace graft::command
