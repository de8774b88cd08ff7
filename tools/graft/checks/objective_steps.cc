// What is checked of an objective. If it gives a loss, or does not declare its Hessian a surrogate,
// a row's derivatives must depend on its own margins alone.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "checks/differences.h"
#include "checks/objective_rig.h"
#include "checks/report.h"
#include "checks/same_bits.h"

namespace graft::command {
namespace {

constexpr int64_t kRows = ObjectiveRig::kRows;

void RequireFinite(const ObjectiveRig& rig, const std::vector<float>& values, const char* what) {
  const auto bad = [](float value) { return !std::isfinite(value); };
  const auto first = std::ranges::find_if(values, bad);
  if (first == values.end()) return;
  throw Error(fmt::format("the {} is {} {} ({} of {} are not finite){}", what,
                          std::isnan(*first) ? "NaN, or was not written," : "infinite",
                          rig.Where(first - values.begin()), std::ranges::count_if(values, bad),
                          values.size(), rig.LabelHint()));
}

std::string CheckValues(const Subject& subject) {
  ObjectiveRig rig(subject);
  for (const float score : rig.start_scores()) {
    if (std::isfinite(score)) continue;
    throw Error(fmt::format("the starting score is {}{}", std::isnan(score) ? "NaN" : "infinite",
                            rig.LabelHint()));
  }
  const auto [gradients, hessians] = rig.Differentiate(rig.margins());
  RequireFinite(rig, gradients, "gradient");
  RequireFinite(rig, hessians, "Hessian");
  if (rig.table().loss != nullptr) RequireFinite(rig, rig.Losses(rig.margins()), "loss");
  return fmt::format("all are finite, on {} rows with labels from {} to {}", kRows,
                     rig.range().lowest, rig.range().highest);
}

std::string CheckDeterminism(const Subject& subject) {
  ObjectiveRig one(subject, 1);
  ObjectiveRig several(subject, kSeveralThreads);
  const auto first = one.Differentiate(one.margins());
  const auto second = several.Differentiate(several.margins());
  RequireSameBits(several.start_scores(), one.start_scores(), "starting score", "another run's");
  RequireSameBits(second.gradients, first.gradients, "gradient", "another run's");
  RequireSameBits(second.hessians, first.hessians, "Hessian", "another run's");
  return fmt::format("the same bits on 1 and {} threads", kSeveralThreads);
}

std::vector<float> Output(const std::vector<float>& all, int64_t output) {
  return {all.begin() + output * kRows, all.begin() + (output + 1) * kRows};
}

// Of the loss (order 0) or of the gradient (1), as one output's margins move.
Differences Measure(ObjectiveRig& rig, int order, int64_t output) {
  const auto function = [&](const std::vector<float>& moved) {
    std::vector<float> margins = rig.margins();
    std::ranges::copy(moved, margins.begin() + output * kRows);
    return order == 0 ? rig.Losses(margins) : Output(rig.Differentiate(margins).gradients, output);
  };
  return {function, Output(rig.margins(), output)};
}

// Holds the gradient (order 1) or the Hessian (2) against differences of the order below.
std::string RequireDerivative(ObjectiveRig& rig, int order) {
  constexpr float kHessianFloor = 2e-3F;  // where the loss is flat: 0.001, at the largest weight
  const auto slopes = rig.Differentiate(rig.margins());
  const char* what = order == 1 ? "gradient" : "Hessian";
  const char* of = order == 1 ? "loss" : "gradient";
  for (int64_t output = 0; output < std::ssize(rig.start_scores()); ++output) {
    const Differences measured = Measure(rig, order - 1, output);
    const std::vector<float> claims =
        Output(order == 1 ? slopes.gradients : slopes.hessians, output);
    std::vector<int64_t> wrong;
    for (int64_t row = 0; row < kRows; ++row) {
      const bool floored = order == 2 && claims[row] >= 0 && claims[row] <= kHessianFloor &&
                           measured.Slope(row) <= claims[row];
      if (!floored && !measured.Allows(row, claims[row])) wrong.push_back(row);
    }
    if (wrong.empty()) continue;
    const int64_t worst = std::ranges::max(
        wrong, {}, [&](int64_t row) { return std::abs(claims[row] - measured.Slope(row)); });
    const bool mirrored =
        std::ranges::all_of(wrong, [&](int64_t row) { return measured.Allows(row, -claims[row]); });
    throw Error(fmt::format(
        "the {} {}: {} it is {:.4g}, but the {}'s slope is {:.4g} ({} of {} rows){}", what,
        mirrored ? "has the wrong sign" : "is wrong", rig.Where(output * kRows + worst),
        claims[worst], of, measured.Slope(worst), wrong.size(), kRows,
        order == 2 && !mirrored ? "; if that is meant, set the trait surrogate_hessian" : ""));
  }
  return fmt::format("it matches finite differences of the {}", of);
}

// Along a step in which neighbouring rows move opposite ways, since a loss that compares rows does
// not notice all moving together.
double Curvature(ObjectiveRig& rig) {
  constexpr float kStep = 0x1p-6F;
  const auto slope_at = [&](float step) {
    std::vector<float> margins = rig.margins();
    for (int64_t row = 0; row < kRows; ++row) margins[row] += row % 2 == 0 ? step : -step;
    const std::vector<float> gradients = rig.Differentiate(margins).gradients;
    double slope = 0;
    for (int64_t row = 0; row < kRows; ++row)
      slope += row % 2 == 0 ? gradients[row] : -gradients[row];
    return slope;
  };
  return slope_at(kStep) - slope_at(-kStep);
}

// A ranking's gradients jump as rows change places, so differences say little about them.
std::string RequireBetterRowsRise(ObjectiveRig& rig) {
  const std::vector<float> labels = rig.labels();
  const std::vector<float> gradients = rig.Differentiate(rig.margins()).gradients;
  const double mean = std::accumulate(labels.begin(), labels.end(), 0.0) / kRows;
  double covariance = 0;
  for (int64_t row = 0; row < kRows; ++row) covariance += (labels[row] - mean) * gradients[row];
  if (covariance > 0)
    throw Error("the gradient has the wrong sign: it lowers the rows with higher labels");
  return "it raises the rows with higher labels";
}

std::string CheckGradient(const Subject& subject) {
  ObjectiveRig rig(subject);
  if (rig.grouped()) return RequireBetterRowsRise(rig);
  const std::string seen = rig.table().loss != nullptr ? RequireDerivative(rig, 1) : "";
  // Any loss with a minimum curves upward on the whole, and a likelihood does not.
  if (Curvature(rig) < 0) {
    throw Error(fmt::format(
        "the gradient has the wrong sign: it falls as the margin rises{}",
        seen.empty() ? rig.LabelHint() : ", and so the loss has too" + rig.LabelHint()));
  }
  if (seen.empty())
    throw Skipped{"its sign is right, but there is no loss (Value, or Loss with has_loss)"};
  return seen;
}

std::string CheckHessian(const Subject& subject) {
  ObjectiveRig rig(subject);
  if (rig.table().surrogate_hessian == 0) return RequireDerivative(rig, 2);
  const std::vector<float> hessians = rig.Differentiate(rig.margins()).hessians;
  const auto least = std::ranges::min_element(hessians);
  if (*least < 0) {
    throw Error(fmt::format("the Hessian has the wrong sign: {} it is {:.4g}",
                            rig.Where(least - hessians.begin()), *least));
  }
  return "it is declared a surrogate, and is never negative";
}

std::string CheckTraining(const Subject& subject) {
  const ObjectiveRig rig(subject);
  const Shape shape{.labels = rig.range(), .weighted = true, .grouped = rig.grouped()};
  const Parameters use{{"objective", subject.component.name}};
  try {
    const auto splits = [](const Tree& tree) { return tree.nodes() > 1; };
    if (std::ranges::none_of(subject.Train(shape, use).model.trees, splits)) {
      throw Error("no tree splits: the Hessian must be positive, if need be as a surrogate");
    }
  } catch (const Error& error) {
    throw Error(error.what() + rig.LabelHint());
  }
  return subject.RequireCpuBytes(shape, use);
}

}  // namespace

std::vector<Step> ObjectiveSteps() {
  return {{"values", CheckValues},
          {"determinism", CheckDeterminism},
          {"gradient", CheckGradient},
          {"Hessian", CheckHessian},
          {"training", CheckTraining}};
}

}  // namespace graft::command
