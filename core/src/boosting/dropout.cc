#include "boosting/dropout.h"

#include <algorithm>
#include <numeric>

#include "graft/detail/random.h"
#include "graft/internal/lists.h"

namespace graft {
namespace {

// Shrinkage is the updater's, and one that has none takes whole steps.
double Eta(const Model& model) {
  const std::string eta = ValueOf(model.parameters, "eta");
  return eta.empty() ? 1 : ParseReal("eta", eta);
}

}  // namespace

std::vector<int64_t> ChooseDropped(const Model& model, int64_t first, const DropoutOptions& options,
                                   int64_t seed) {
  enum Choice : uint8_t { kSkip, kEach, kOne };
  const uint64_t key = Derive(RoundKey(seed, model.rounds()), Purpose::kDropout);
  if ((options.rate_drop == 0 && !options.one_drop) || std::ssize(model.trees) == first ||
      Uniform(Derive(key, kSkip), 0) < options.skip_drop) {
    return {};
  }
  std::vector<double> chances(model.trees.size() - first, 1);
  if (options.sample_type == "weighted" && !model.tree_weights.empty()) {
    chances.assign(model.tree_weights.begin() + first, model.tree_weights.end());
  }
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);

  std::vector<int64_t> dropped;
  for (int64_t tree = 0; tree < std::ssize(chances); ++tree) {
    const double chance =
        options.rate_drop * chances[tree] * static_cast<double>(chances.size()) / total;
    if (Uniform(Derive(key, kEach), tree) < chance) dropped.push_back(tree);
  }
  if (dropped.empty() && options.one_drop) {
    std::partial_sum(chances.begin(), chances.end(), chances.begin());
    const double point = Uniform(Derive(key, kOne), 0) * total;
    dropped.push_back(std::lower_bound(chances.begin(), chances.end() - 1, point) -
                      chances.begin());
  }
  for (int64_t& tree : dropped) tree += first;
  return dropped;
}

void Reweigh(Model& model, std::span<const int64_t> dropped, const DropoutOptions& options) {
  if (dropped.empty() && model.tree_weights.empty()) return;
  model.tree_weights.resize(model.trees.size(), 1);
  if (dropped.empty()) return;
  const auto added = std::span(model.tree_weights).subspan(model.round_offsets[model.rounds() - 1]);
  const double step = Eta(model) / static_cast<double>(std::max<size_t>(added.size(), 1));
  const double old = options.normalize_type == "tree" ? static_cast<double>(dropped.size()) : 1;
  for (const int64_t tree : dropped)
    model.tree_weights[tree] *= static_cast<float>(old / (old + step));
  std::ranges::fill(added, static_cast<float>(1 / (old + step)));
}

}  // namespace graft
