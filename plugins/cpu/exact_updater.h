// The `exact` method: every threshold between two of a node's values is tried.
#pragma once

#include <memory>
#include <vector>

#include "tree/round_grower.h"

namespace graft::cpu {

class ExactUpdater : public TreeUpdater {
 public:
  using Options = tree::GrowthOptions;
  static constexpr const char* kInput = "";
  static constexpr bool kChecksGradients = true;

  ExactUpdater(Context context, const Options& options);

  std::vector<Tree> Update(const Round& round) override;

 private:
  Context context_;
  bool vector_leaves_;
  tree::RoundGrower grower_;
  std::unique_ptr<tree::Backend> backend_;
};

}  // namespace graft::cpu
