// The `hist` method: trees grow from the bins that were cut before the first round.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "tree/round_grower.h"

namespace graft::tree {

// The round's data as bins. `known` is what earlier rounds had, or null.
const Bins& BinsOf(const Round& round, const Bins* known);

class HistUpdater : public TreeUpdater {
 public:
  using Options = GrowthOptions;
  static constexpr const char* kInput = "binned";
  static constexpr bool kChecksGradients = true;
  static constexpr int32_t kSplits = GRAFT_BY_ROWS | GRAFT_BY_COLUMNS;

  HistUpdater(Context context, Options options)
      : context_(context), grower_(context, std::move(options)) {}

  std::vector<Tree> Update(const Round& round) override;

 private:
  Context context_;
  RoundGrower grower_;
  const Bins* bins_ = nullptr;
  std::unique_ptr<Backend> backend_;
};

}  // namespace graft::tree
