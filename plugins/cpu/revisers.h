// The updaters that revise trees, and grow none.
#pragma once

#include <utility>
#include <vector>

#include "cpu/predictor.h"
#include "graft/tree_updater.h"
#include "tree/gradients.h"

namespace graft::cpu {

// Keeps each tree's splits, and fits its nodes anew to all of the round's rows.
class RefreshUpdater : public TreeUpdater {
 public:
  struct Options : tree::GrowthOptions {
    bool refresh_leaf = true;

    void Declare(Declarations& declare) {
      GrowthOptions::Declare(declare);
      declare(refresh_leaf, "refresh_leaf", "Whether leaves change too, or only gains and covers.");
    }
  };
  static constexpr const char* kInput = "";
  static constexpr bool kChecksGradients = true;
  static constexpr bool kRevises = true;

  RefreshUpdater(Context context, Options options)
      : options_(std::move(options)), predictor_(context), rounder_(context) {}

  std::vector<Tree> Update(const Round& round) override;

 private:
  std::vector<float> FindLeaves(const Round& round, const Tree& tree);

  Options options_;
  CpuPredictor predictor_;
  tree::GradientRounder rounder_;
};

// From the leaves up, undoes the splits that gain less than `gamma` or lie past `max_depth`.
class PruneUpdater : public TreeUpdater {
 public:
  using Options = tree::GrowthOptions;
  static constexpr const char* kInput = "";
  static constexpr bool kRevises = true;

  PruneUpdater(Context /*context*/, Options options) : options_(std::move(options)) {}

  std::vector<Tree> Update(const Round& round) override;

 private:
  Options options_;
};

}  // namespace graft::cpu
