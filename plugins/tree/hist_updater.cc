#include "tree/hist_updater.h"

#include <algorithm>
#include <string>

#include "tree/finish.h"

namespace graft::tree {

std::vector<Tree> HistUpdater::Update(const Round& round) {
  const bool first = bins_ == nullptr;
  Attach(round);
  std::vector<Tree> trees;
  trees.reserve(round.gradients.columns());
  for (int32_t output = 0; output < round.gradients.columns(); ++output) {
    trees.push_back(GrowTree(round, output));
  }
  if (first && std::ranges::all_of(trees, [](const Tree& tree) { return tree.nodes() == 1; })) {
    WarnIfPenaltiesStopEverySplit(round);
  }
  return trees;
}

Tree HistUpdater::GrowTree(const Round& round, int32_t output) {
  Gradients gradients;
  context_.Timed("rounding", [&] { gradients = rounder_.Round(round, output, options_); });
  Grower grower = MakeGrower(round, output, gradients, options_);
  const std::vector<int32_t> turns = grower.Grow();
  FinishedTree finished;
  context_.Timed("leaves", [&] {
    finished = Finish(grower.nodes(), turns, backend_->SumLeaves(grower.nodes()),
                      gradients.wide_scale, *bins_, options_);
    backend_->Advance(grower.nodes(), finished.node_values, round.margins.Column(output));
  });
  finished.tree.output = output;
  return std::move(finished.tree);
}

Grower HistUpdater::MakeGrower(const Round& round, int32_t output, const Gradients& gradients,
                               const Options& options) {
  const auto features = static_cast<int32_t>(bins_->columns.size());
  return {*backend_, *pool_, options, gradients,
          ColumnSampler(options, features, RoundKey(options.seed, round.number, output))};
}

void HistUpdater::Attach(const Round& round) {
  const auto* bins = static_cast<const Bins*>(round.data->Native(Bins::kLayout));
  if (bins == nullptr) throw Error("the data must come through this backend's \"binned\" matrix");
  if (bins_ != nullptr && bins != bins_) throw Error("the data must be the same in each round");
  if (round.gradients.rows() != bins->rows) {
    throw Error("there are " + std::to_string(round.gradients.rows()) + " gradients for " +
                std::to_string(bins->rows) + " rows");
  }
  if (bins_ != nullptr) return;
  context_.Timed("bin", [&] { backend_ = MakeBackend(context_, *bins); });
  pool_.emplace(context_, bins->stored_bins);
  bins_ = bins;
}

void HistUpdater::WarnIfPenaltiesStopEverySplit(const Round& round) {
  Options free = options_;
  free.lambda = free.alpha = free.gamma = free.min_child_weight = 0;
  free.max_depth = 1;
  for (int32_t output = 0; output < round.gradients.columns(); ++output) {
    const Gradients gradients = rounder_.Round(round, output, free);
    if (MakeGrower(round, output, gradients, free).Grow().empty()) continue;
    context_.Warn(
        "regularisation stopped every split: lower min_child_weight, gamma, lambda or alpha, or "
        "scale up the weights");
    return;
  }
}

}  // namespace graft::tree
