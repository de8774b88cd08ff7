// The vault has no objectives or metrics of its own, so the CPU's serve it through staging.
#include "graft/sdk/plugin.h"

#include "cpu/predictor.h"
#include "tree/approx_updater.h"
#include "tree/binning/binned_matrix.h"
#include "tree/hist_updater.h"
#include "vault/arrays.h"
#include "vault/device.h"
#include "vault/inside.h"

namespace graft::vault {
namespace {

class Unlocked final : public DMatrix {
 public:
  Unlocked(const Inside& inside, DMatrix* locked) : inside_(&inside), locked_(locked) {}

  const MatrixInfo& Info() const override { return locked_->Info(); }
  Page ReadPage(int64_t index) override { return inside_->Unlock(locked_->ReadPage(index)); }
  const void* Native(std::string_view layout) const override { return locked_->Native(layout); }

 private:
  const Inside* inside_;
  DMatrix* locked_;
};

template <class Matrix>
class VaultMatrix final : public DMatrix {
 public:
  using Options = tree::BinnedMatrix::Options;
  static constexpr bool kSelectsRows = true;
  static constexpr bool kSharesCuts = true;
  static constexpr int32_t kSplits = Matrix::kSplits;

  VaultMatrix(Context context, const Options& options, const MatrixRequest& request)
      : inside_(context) {
    Unlocked source(inside_, request.source);
    MatrixRequest unlocked = request;
    if (request.source != nullptr) unlocked.source = &source;
    bins_.emplace(inside_.context(), options, unlocked);
  }

  const MatrixInfo& Info() const override { return bins_->Info(); }
  Page ReadPage(int64_t index) override { return inside_.Lock(bins_->ReadPage(index)); }
  const void* Native(std::string_view layout) const override { return bins_->Native(layout); }

 private:
  Inside inside_;
  std::optional<Matrix> bins_;
};

template <class Updater>
class VaultUpdater final : public TreeUpdater {
 public:
  using Options = typename Updater::Options;
  static constexpr const char* kInput = Updater::kInput;
  static constexpr bool kChecksGradients = true;
  static constexpr int32_t kSplits = Updater::kSplits;

  VaultUpdater(Context context, const Options& options)
      : inside_(context), updater_(inside_.context(), options) {}

  std::vector<Tree> Update(const Round& round) override {
    return updater_.Update({round.number, round.data, inside_.Unlock(round.gradients),
                            inside_.Unlock(round.hessians), inside_.Unlock(round.margins)});
  }

 private:
  Inside inside_;
  Updater updater_;
};

class VaultPredictor final : public Predictor {
 public:
  static constexpr int32_t kSplits = cpu::CpuPredictor::kSplits;

  explicit VaultPredictor(Context context) : inside_(context), predictor_(inside_.context()) {}

  void Load(const Forest& forest) override { predictor_.Load(forest); }
  void Predict(const Prediction& task) const override {
    predictor_.Predict({inside_.Unlock(task.page), inside_.Unlock(task.margins), task.accumulate,
                        task.apply_link, task.places});
  }
  void Explain(const Explanation& task) const override {
    Explanation unlocked = task;
    unlocked.page = inside_.Unlock(task.page);
    unlocked.out = inside_.Unlock(task.out);
    predictor_.Explain(unlocked);
  }

 private:
  Inside inside_;
  cpu::CpuPredictor predictor_;
};

}  // namespace
}  // namespace graft::vault

// Under the names that the GPUs use.
GRAFT_PLUGIN(plugin) {
  using namespace graft::tree;
  using namespace graft::vault;
  plugin.Add<VaultDevice>({.name = "vault", .device = "vault"});
  plugin.Add<VaultMatrix<BinnedMatrix>>({.name = "binned", .device = "vault"});
  plugin.Add<VaultMatrix<FinelyBinnedMatrix>>({.name = "finely_binned", .device = "vault"});
  plugin.Add<VaultUpdater<HistUpdater>>(
      {.name = "grow_gpu_hist", .aliases = "hist,auto", .device = "vault"});
  plugin.Add<VaultUpdater<ApproxUpdater>>(
      {.name = "grow_gpu_approx", .aliases = "approx", .device = "vault"});
  AddArrays(plugin);
  plugin.Add<VaultPredictor>({.name = "gpu_predictor", .aliases = "default", .device = "vault"});
}
