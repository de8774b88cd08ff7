#include "team/losses.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "graft/buffer.h"
#include "team/steps.h"

namespace graft {
namespace {

int64_t CountOf(const Rows& rows) { return rows.margins.shape[0]; }

// Every rank's rows, on this rank's device.
class AllRows {
 public:
  explicit AllRows(Context context)
      : context_(context),
        labels_(context),
        weights_(context),
        bounds_(context),
        margins_(context),
        groups_(context) {}

  const Rows& rows() const { return rows_; }

  // All but the margins' values.
  void GatherFields(const Rows& own) {
    share_ = ShareOf(context_, CountOf(own));
    rows_ = own;
    rows_.labels = Gather(own.labels, labels_);
    rows_.weights = Gather(own.weights, weights_);
    rows_.bounds = Gather(own.bounds, bounds_);
    rows_.margins = Shaped(margins_, own.margins.shape[1]);
    rows_.groups = GatherGroups(own.groups);
    rows_.origins = {};
  }

  void GatherMargins(const Rows& own) { Gather(own.margins, margins_); }

  View<float> Shaped(Buffer<float>& buffer, int64_t columns) const {
    buffer.Resize(share_.total * columns);
    return View<float>::ColumnMajor(buffer.data(), share_.total, columns, context_.device());
  }

  void TakeOwn(View<const float> all, View<float> own) const {
    for (int64_t k = 0; k < own.columns(); ++k) {
      context_.Copy(own.Column(k), all.Column(k) + share_.first, share_.count);
    }
  }

 private:
  template <class T>
  std::vector<T> Download(const T* items, int64_t count) const {
    std::vector<T> copy(count);
    context_.Copy(copy.data(), items, count);
    context_.Wait();
    return copy;
  }

  View<float> Gather(View<const float> own, Buffer<float>& to) const {
    if (own.empty()) return {};
    const View<float> all = Shaped(to, own.columns());
    for (int64_t k = 0; k < own.columns(); ++k) {
      context_.Copy(all.Column(k),
                    Concatenated(context_, Download(own.Column(k), own.rows())).data(), all.rows());
    }
    return all;
  }

  View<int64_t> GatherGroups(View<const int64_t> own) {
    if (own.empty()) return {};
    std::vector<int64_t> starts = Download(own.data(), own.rows() - 1);
    for (int64_t& start : starts) start += share_.first;
    starts = Concatenated(context_, std::move(starts));
    starts.push_back(share_.total);
    groups_.Upload(starts);
    return {groups_.data(), groups_.size(), 1, context_.device()};
  }

  Context context_;
  Share share_;
  Rows rows_{};
  Buffer<float> labels_;
  Buffer<float> weights_;
  Buffer<float> bounds_;
  Buffer<float> margins_;
  Buffer<int64_t> groups_;
};

class RanksObjective final : public Objective {
 public:
  RanksObjective(std::unique_ptr<Objective> objective, bool joint, Runtime runtime)
      : runtime_(std::move(runtime)),
        objective_(std::move(objective)),
        joint_(joint),
        all_(runtime_.context()),
        gradients_(runtime_.context()),
        hessians_(runtime_.context()) {}

  ObjectiveShape Describe() override { return objective_->Describe(); }

  void Start(const Rows& rows, std::span<float> scores) override {
    rows_ = CountOf(rows);
    const std::vector<float> found = WhereThereAreRows(runtime_.team(), CountOf(rows), [&] {
      if (!joint_) all_.GatherFields(rows);
      objective_->Start(joint_ ? rows : all_.rows(), scores);
      return std::vector(scores.begin(), scores.end());
    });
    std::ranges::copy(found, scores.begin());
  }

  void Differentiate(const Rows& rows, int64_t round, const Gradients& out) override {
    WhereThereAreRows(runtime_.team(), CountOf(rows), [&] {
      if (joint_) return objective_->Differentiate(rows, round, out);
      all_.GatherMargins(rows);
      const int64_t outputs = rows.margins.shape[1];
      const Gradients all{all_.Shaped(gradients_, outputs), all_.Shaped(hessians_, outputs)};
      objective_->Differentiate(all_.rows(), round, all);
      all_.TakeOwn(all.gradients, out.gradients);
      all_.TakeOwn(all.hessians, out.hessians);
    });
  }

  std::vector<double> Save() override {
    return WhereThereAreRows(runtime_.team(), rows_, [&] { return objective_->Save(); });
  }

  void Restore(std::span<const double> state) override {
    WhereThereAreRows(runtime_.team(), rows_, [&] { objective_->Restore(state); });
  }

 private:
  Runtime runtime_;
  std::unique_ptr<Objective> objective_;
  bool joint_;
  int64_t rows_ = 0;  // of this rank
  AllRows all_;
  Buffer<float> gradients_;
  Buffer<float> hessians_;
};

class RanksMetric final : public Metric {
 public:
  RanksMetric(std::unique_ptr<Metric> joint, std::unique_ptr<Metric> alone, Runtime runtime)
      : runtime_(std::move(runtime)), joint_(std::move(joint)), alone_(std::move(alone)) {}

  double Evaluate(const Rows& rows) override {
    return WhereThereAreRows(runtime_.team(), CountOf(rows), [&] {
      const bool by_query = rows.groups.shape[0] > 0 && rows.margins.shape[1] == 1;
      if (joint_ && (by_query || !alone_)) return joint_->Evaluate(rows);
      AllRows all(runtime_.context());
      all.GatherFields(rows);
      all.GatherMargins(rows);
      return alone_->Evaluate(all.rows());
    });
  }

 private:
  Runtime runtime_;
  std::unique_ptr<Metric> joint_;
  std::unique_ptr<Metric> alone_;
};

}  // namespace

std::unique_ptr<Objective> OverRanks(std::unique_ptr<Objective> objective, bool joint,
                                     const Runtime& runtime) {
  return std::make_unique<RanksObjective>(std::move(objective), joint, runtime);
}

std::unique_ptr<Metric> OverRanks(std::unique_ptr<Metric> joint, std::unique_ptr<Metric> alone,
                                  const Runtime& runtime) {
  return std::make_unique<RanksMetric>(std::move(joint), std::move(alone), runtime);
}

}  // namespace graft
