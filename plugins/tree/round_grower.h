// Grows the trees of one round, on any Backend.
#pragma once

#include <optional>
#include <vector>

#include "graft/tree_updater.h"
#include "tree/backend.h"
#include "tree/histogram_pool.h"
#include "tree/row_sampler.h"

namespace graft::tree {

// When a split is held to `gamma`: before it is made, or once the tree has grown, so that a weak
// split stays if it leads to a strong one.
enum class Pruning : uint8_t { kAtOnce, kAfterwards };

class RoundGrower {
 public:
  RoundGrower(Context context, GrowthOptions options, Pruning pruning = Pruning::kAtOnce);

  std::vector<Tree> Grow(const Round& round, Backend& backend);

 private:
  void MeetData(const MatrixInfo& data);
  int32_t TargetsOfTree(const Round& round) const;
  // Calls use(grower, plan) for one tree.
  template <class Use>
  auto WithGrower(const Round& round, int32_t output, uint64_t key, const GrowthOptions& options,
                  Backend& backend, const Use& use);
  Tree GrowTree(const Round& round, int32_t output, uint64_t key, Backend& backend);
  void WarnIfPenaltiesStopEverySplit(const Round& round, Backend& backend);

  Context context_;
  GrowthOptions options_;
  Pruning pruning_;
  Share rows_;
  int32_t first_feature_ = 0;
  std::optional<Constraints> constraints_;
  Buffer<int8_t> directions_;
  std::optional<HistogramPool> pool_;
  RowSampler row_sampler_;
  GradientRounder rounder_;
};

}  // namespace graft::tree
