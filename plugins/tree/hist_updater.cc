#include "tree/hist_updater.h"

#include "tree/ranks/column_backend.h"

namespace graft::tree {

const Bins& BinsOf(const Round& round, const Bins* known) {
  const auto* bins = static_cast<const Bins*>(round.data->Native(Bins::kLayout));
  if (bins == nullptr) throw Error("the data must come through this backend's \"binned\" matrix");
  if (known != nullptr && bins != known) throw Error("the data must be the same in each round");
  return *bins;
}

std::vector<Tree> HistUpdater::Update(const Round& round) {
  bins_ = &BinsOf(round, bins_);
  if (!backend_) context_.Timed("bin", [&] { backend_ = MakeRanksBackend(context_, *bins_); });
  return grower_.Grow(round, *backend_);
}

}  // namespace graft::tree
