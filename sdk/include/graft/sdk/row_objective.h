// Makes an Objective, for every device, from a loss that takes one margin and one label:
//
//   struct Cubic : RowLoss {
//     GRAFT_HD Derivatives operator()(float margin, float label) const {
//       const float error = margin - label;
//       return {error * Max(error, -error), 2 * Max(error, -error)};
//     }
//   };
//   plugin.Add<RowObjective<Cubic>>({.name = "cubic"});
//
// Each target has an output of its own. The loss is copied to the device, and may declare its
// fields as parameters (see declarations.h).
#pragma once

#include <cstdint>
#include <span>

#include "graft/objective.h"
#include "graft/sdk/launch.h"
#include "graft/sdk/rows.h"
#include "graft/sdk/sum.h"

namespace graft {

// Of the loss with respect to the margin, before weighting.
struct Derivatives {
  float gradient;
  float hessian;
};

// The defaults. A loss replaces one by declaring its own.
struct RowLoss {
  static constexpr ObjectiveTraits kTraits{};

  // Multiplies the weight of each row that has this label.
  GRAFT_HD static float Weight(float /*label*/) { return 1; }
  static float StartScore(float mean_label) { return mean_label; }
};

template <class Loss>
class RowObjective final : public Objective {
 public:
  using Options = Loss;
  static constexpr ObjectiveTraits kTraits = Loss::kTraits;
  static_assert(kTraits.labels != Labels::kClasses, "a row loss sees one output at a time");

  RowObjective(Context context, const Loss& loss) : context_(context), loss_(loss) {}

  void Start(const Rows& rows, std::span<float> scores) override {
    RequireRows(context_, rows, kTraits.labels);
    const View<const float> targets = rows.labels;
    const Weights weights(rows);
    const Loss loss = loss_;
    for (int64_t target = 0; target < targets.columns(); ++target) {
      const float* labels = targets.Column(target);
      const auto weight = [=] GRAFT_HD(int64_t row) {
        return double{weights(row)} * loss.Weight(labels[row]);
      };
      const double total = Sum(context_, targets.rows(), weight);
      if (total == 0) throw Error("no row has any weight: check the weights and scale_pos_weight");
      const double sum = Sum(context_, targets.rows(),
                             [=] GRAFT_HD(int64_t row) { return weight(row) * labels[row]; });
      scores[target] = loss.StartScore(static_cast<float>(sum / total));
    }
  }

  void Differentiate(const Rows& rows, int64_t /*round*/, const Gradients& out) override {
    const View<const float> targets = rows.labels;
    const Weights weights(rows);
    const Loss loss = loss_;
    for (int64_t target = 0; target < targets.columns(); ++target) {
      const float* labels = targets.Column(target);
      const float* margins = View<const float>(rows.margins).Column(target);
      float* gradients = View<float>(out.gradients).Column(target);
      float* hessians = View<float>(out.hessians).Column(target);
      ForEach(context_, targets.rows(), [=] GRAFT_HD(int64_t row) {
        const float weight = weights(row) * loss.Weight(labels[row]);
        const Derivatives derivatives = loss(margins[row], labels[row]);
        gradients[row] = derivatives.gradient * weight;
        hessians[row] = derivatives.hessian * weight;
      });
    }
  }

 private:
  Context context_;
  Loss loss_;
};

}  // namespace graft
