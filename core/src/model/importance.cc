#include <vector>

#include "float_environment.h"
#include "graft/inspect.h"
#include "model/check_model.h"

namespace graft {

std::vector<double> Importance(const Model& model, ImportanceType type) {
  using enum ImportanceType;
  const DefaultFloatEnvironment environment;
  CheckModel(model);
  std::vector<double> splits(model.columns.size());
  std::vector<double> scores(model.columns.size());
  for (const Tree& tree : model.trees) {
    const std::vector<float>& amounts =
        type == kGain || type == kTotalGain ? tree.gain : tree.cover;
    for (int32_t node = 0; node < tree.nodes(); ++node) {
      if (tree.IsLeaf(node)) continue;
      splits[tree.feature[node]] += 1;
      scores[tree.feature[node]] += amounts[node];
    }
  }
  if (type == kWeight) return splits;
  if (type == kTotalGain || type == kTotalCover) return scores;
  for (size_t column = 0; column < scores.size(); ++column) {
    if (splits[column] > 0) scores[column] /= splits[column];
  }
  return scores;
}

}  // namespace graft
