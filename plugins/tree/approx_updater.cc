#include "tree/approx_updater.h"

#include "tree/hist_updater.h"
#include "tree/ranks/column_backend.h"

namespace graft::tree {

std::vector<Tree> ApproxUpdater::Update(const Round& round) {
  fine_ = &BinsOf(round, fine_);
  context_.Timed("bin", [&] {
    if (!regrouper_.Weigh(*fine_, round.hessians) && backend_) return;
    backend_.reset();
    const Bins* coarse = regrouper_.Regroup(*fine_);
    backend_ = MakeRanksBackend(context_, coarse != nullptr ? *coarse : *fine_);
  });
  return grower_.Grow(round, *backend_);
}

}  // namespace graft::tree
