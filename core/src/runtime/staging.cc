#include "runtime/staging.h"

#include <utility>

#include "graft/buffer.h"

namespace graft {
namespace {

// A device's array, and its twin in pinned memory. Columns are contiguous in both.
template <class T = float>
class Mirror {
 public:
  explicit Mirror(Context context) : context_(context), values_(context, 0, GRAFT_PINNED_MEMORY) {}

  // The twin, with no values yet.
  View<T> Like(View<T> array) {
    if (array.empty()) return {};
    values_.Resize(array.rows() * array.columns());
    return View<T>::ColumnMajor(values_.data(), array.rows(), array.columns());
  }

  // These two only queue their copies.
  View<T> Fetch(View<T> array) {
    const View<T> twin = Like(array);
    Copy(twin, array);
    return twin;
  }
  void Send(View<T> array) { Copy(array, Like(array)); }

 private:
  void Copy(View<T> to, View<T> from) const {
    for (int64_t column = 0; column < to.columns(); ++column) {
      context_.Copy(to.Column(column), from.Column(column), to.rows());
    }
  }

  Context context_;
  Buffer<T> values_;
};

class Stage {
 public:
  explicit Stage(Runtime device)
      : device_(std::move(device)),
        labels_(context()),
        weights_(context()),
        margins_(context()),
        bounds_(context()),
        groups_(context()) {}

  Context context() const { return device_.context(); }

  // Its wait also ends the last call's Sends, so every twin is then free to write.
  Rows Fetch(Rows rows, bool margins_have_values = true) {
    rows.labels = labels_.Fetch(rows.labels);
    rows.weights = weights_.Fetch(rows.weights);
    rows.bounds = bounds_.Fetch(rows.bounds);
    rows.groups = groups_.Fetch(rows.groups);
    rows.margins = margins_have_values ? margins_.Fetch(rows.margins) : margins_.Like(rows.margins);
    context().Wait();
    return rows;
  }

 private:
  Runtime device_;
  Mirror<> labels_;
  Mirror<> weights_;
  Mirror<> margins_;
  Mirror<> bounds_;
  Mirror<int64_t> groups_;
};

class StagedObjective final : public Objective {
 public:
  StagedObjective(std::unique_ptr<Objective> on_host, const Runtime& device)
      : on_host_(std::move(on_host)),
        stage_(device),
        first_(device.context()),
        second_(device.context()) {}

  ObjectiveShape Describe() override { return on_host_->Describe(); }

  void Start(const Rows& rows, std::span<float> scores) override {
    on_host_->Start(stage_.Fetch(rows, /*margins_have_values=*/false), scores);
  }

  void Differentiate(const Rows& rows, int64_t round, const Gradients& out) override {
    const Rows fetched = stage_.Fetch(rows);
    on_host_->Differentiate(fetched, round,
                            {first_.Like(out.gradients), second_.Like(out.hessians)});
    first_.Send(out.gradients);
    second_.Send(out.hessians);
  }

  std::vector<double> Save() override { return on_host_->Save(); }
  void Restore(std::span<const double> state) override { on_host_->Restore(state); }

  void Loss(const Rows& rows, View<float> out) override {
    const Rows fetched = stage_.Fetch(rows);
    on_host_->Loss(fetched, first_.Like(out));
    first_.Send(out);
  }

 private:
  std::unique_ptr<Objective> on_host_;
  Stage stage_;
  Mirror<> first_;
  Mirror<> second_;
};

class StagedMetric final : public Metric {
 public:
  StagedMetric(std::unique_ptr<Metric> on_host, const Runtime& device)
      : on_host_(std::move(on_host)), stage_(device) {}

  double Evaluate(const Rows& rows) override { return on_host_->Evaluate(stage_.Fetch(rows)); }

 private:
  std::unique_ptr<Metric> on_host_;
  Stage stage_;
};

}  // namespace

std::unique_ptr<Objective> Staged(std::unique_ptr<Objective> on_host, const Runtime& device) {
  return std::make_unique<StagedObjective>(std::move(on_host), device);
}

std::unique_ptr<Metric> Staged(std::unique_ptr<Metric> on_host, const Runtime& device) {
  return std::make_unique<StagedMetric>(std::move(on_host), device);
}

}  // namespace graft
