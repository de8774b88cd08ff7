// The `approx` method: each round's bins hold about equal shares of that round's Hessians. The data
// is binned once, finely, and a round only regroups those bins.
#pragma once

#include <memory>
#include <vector>

#include "tree/binning/binned_matrix.h"
#include "tree/binning/regroup.h"
#include "tree/round_grower.h"

namespace graft::tree {

// The "finely_binned" DMatrix.
class FinelyBinnedMatrix final : public BinnedMatrix {
 public:
  static constexpr int64_t kFineness = 16;  // its bins to each of `max_bin`

  FinelyBinnedMatrix(Context context, const Options& options, const MatrixRequest& request)
      : BinnedMatrix(context, {Min<int64_t>(options.max_bin * kFineness, kMaxBins)}, request) {}
};

class ApproxUpdater : public TreeUpdater {
 public:
  struct Options {
    GrowthOptions growth;
    BinnedMatrix::Options binning;

    void Declare(Declarations& declare) {
      growth.Declare(declare);
      binning.Declare(declare);
    }
  };
  static constexpr const char* kInput = "finely_binned";
  static constexpr bool kChecksGradients = true;
  static constexpr int32_t kSplits = GRAFT_BY_ROWS | GRAFT_BY_COLUMNS;

  ApproxUpdater(Context context, const Options& options)
      : context_(context),
        regrouper_(context, static_cast<int32_t>(options.binning.max_bin)),
        grower_(context, options.growth) {}

  std::vector<Tree> Update(const Round& round) override;

 private:
  Context context_;
  Regrouper regrouper_;
  RoundGrower grower_;
  const Bins* fine_ = nullptr;
  std::unique_ptr<Backend> backend_;
};

}  // namespace graft::tree
