#include "boosting/blame.h"

#include <cmath>
#include <vector>

#include "fail.h"
#include "runtime/instance.h"

namespace graft {

void CheckStartingScores(const Component& objective, std::span<const float> scores) {
  const bool logistic = TableOf<GraftObjectiveTable>(objective).link == GRAFT_LINK_LOGISTIC;
  for (const float score : scores) {
    if (logistic ? score >= 0 && score <= 1 : std::isfinite(score)) continue;
    Fail("the objective {} gave the starting score {}, which must be {} {}", objective.name, score,
         logistic ? "a probability" : "finite", Origin(objective));
  }
}

void CheckDerivatives(const Component& objective, const Round& round, Context context) {
  std::vector<float> gradients(round.gradients.rows());
  std::vector<float> hessians(gradients.size());
  for (int64_t output = 0; output < round.gradients.columns(); ++output) {
    try {
      context.Copy(gradients.data(), round.gradients.Column(output), std::ssize(gradients));
      context.Copy(hessians.data(), round.hessians.Column(output), std::ssize(hessians));
      context.Wait();
    } catch (const Error&) {
      return;
    }
    for (size_t row = 0; row < gradients.size(); ++row) {
      if (std::isfinite(gradients[row]) && std::isfinite(hessians[row])) continue;
      Fail(
          "in round {} the objective {} gave row {} a gradient of {} and a Hessian of {}, which is "
          "not finite: if the loss is sound, scale down the labels or weights, or lower eta {}",
          round.number, objective.name, row, gradients[row], hessians[row], Origin(objective));
    }
  }
}

}  // namespace graft
