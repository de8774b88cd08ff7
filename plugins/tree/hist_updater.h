// The `hist` method's TreeUpdater, for any Backend.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "graft/tree_updater.h"
#include "tree/backend.h"
#include "tree/grower.h"

namespace graft::tree {

// Each backend plugin defines this.
std::unique_ptr<Backend> MakeBackend(Context context, const Bins& bins);

class HistUpdater : public TreeUpdater {
 public:
  using Options = GrowthOptions;
  static constexpr const char* kInput = "binned";
  static constexpr bool kChecksGradients = true;

  HistUpdater(Context context, Options options)
      : context_(context), options_(std::move(options)), rounder_(context) {}

  std::vector<Tree> Update(const Round& round) override;

 private:
  void Attach(const Round& round);
  Tree GrowTree(const Round& round, int32_t output);
  Grower MakeGrower(const Round& round, int32_t output, const Gradients& gradients,
                    const Options& options);
  void WarnIfPenaltiesStopEverySplit(const Round& round);

  Context context_;
  Options options_;
  GradientRounder rounder_;
  const Bins* bins_ = nullptr;
  std::optional<HistogramPool> pool_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace graft::tree
