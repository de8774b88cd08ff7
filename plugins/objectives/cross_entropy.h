// -ln p[label], where p is the softmax of a row's margins.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "graft/objective.h"
#include "graft/sdk/launch.h"
#include "graft/sdk/link.h"
#include "graft/sdk/rows.h"
#include "graft/sdk/sum.h"

namespace graft::objectives {

template <Link kLink>
class CrossEntropy final : public Objective {
 public:
  static constexpr ObjectiveTraits kTraits{.link = kLink,
                                           .labels = Labels::kClasses,
                                           .default_metric = "mlogloss",
                                           .surrogate_hessian = true,
                                           .has_loss = true};
  static constexpr int32_t kSplits = GRAFT_BY_ROWS;

  explicit CrossEntropy(Context context) : context_(context) {}

  // The log of each class's share of the weight, less the mean of those logs.
  void Start(const Rows& rows, std::span<float> scores) override {
    constexpr double kAddedShare = 1e-6;  // so that a class with no rows starts finite
    RequireRows(context_, rows, kTraits.labels);
    const View<const float> labels = rows.labels;
    const float* classes = labels.data();
    const Weights weights(rows);
    const double total = TotalWeight(context_, rows);
    if (total == 0) throw Error("no row has any weight: check the weights");
    std::vector<double> logs(scores.size());
    for (size_t k = 0; k < logs.size(); ++k) {
      const auto label = static_cast<float>(k);
      const double weight = Sum(context_, labels.rows(), [=] GRAFT_HD(int64_t row) {
        return weights(row) * (classes[row] == label ? 1.0F : 0.0F);
      });
      logs[k] = Log(weight / total + kAddedShare);
    }
    const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / logs.size();
    for (size_t k = 0; k < logs.size(); ++k) scores[k] = static_cast<float>(logs[k] - mean);
  }

  // Twice the Hessian's diagonal bounds the whole matrix, so the classes can step independently.
  void Differentiate(const Rows& rows, int64_t /*round*/, const Gradients& out) override {
    constexpr float kLeastHessian = 1e-16F;
    const View<const float> margins = rows.margins;
    const float* labels = View<const float>(rows.labels).data();
    const Weights weights(rows);
    const View<float> gradients = out.gradients;
    const View<float> hessians = out.hessians;
    ForEachBatch(context_, margins.rows(), [=] GRAFT_HD(int64_t first, int64_t count) {
      Softmax<kBatchItems>(Batch(margins, first, count), Batch(gradients, first, count));
      for (int32_t k = 0; k < margins.columns(); ++k) {
        for (int64_t row = first; row < first + count; ++row) {
          const float p = gradients.Column(k)[row];
          const float weight = weights(row);
          gradients.Column(k)[row] = (labels[row] == static_cast<float>(k) ? p - 1 : p) * weight;
          hessians.Column(k)[row] = Max(2 * p * (1 - p) * weight, kLeastHessian);
        }
      }
    });
  }

  void Loss(const Rows& rows, View<float> out) override {
    const View<const float> margins = rows.margins;
    const View<const float> labels = rows.labels;
    const Weights weights(rows);
    ForEach(context_, out.rows(), [=] GRAFT_HD(int64_t row) {
      const float largest = margins(row, LikeliestClass(margins, row));
      float total = 0;
      for (int64_t k = 0; k < margins.columns(); ++k) total += Exp(margins(row, k) - largest);
      const float own = margins(row, static_cast<int64_t>(labels(row)));
      out(row) = weights(row) * (Log(total) - (own - largest));
    });
  }

 private:
  Context context_;
};

}  // namespace graft::objectives
