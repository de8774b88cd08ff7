// How predictions stand against labels, in the way that suits the objective.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "declared.h"
#include "models.h"
#include "report/figures.h"
#include "report/markup.h"
#include "report/sections.h"

namespace graft::command::report {
namespace {

// Labelled rows, and the model's values for them.
class Outcomes {
 public:
  Outcomes(const Model& model, const Scorer& scorer, const Dataset& data, Output output)
      : info_(data.Info()),
        width_(scorer.Width(output)),
        values_(scorer.Predict(data, output)),
        labels_(EncodeLabels(data, model)) {}

  const MatrixInfo& info() const { return info_; }
  std::span<const float> Values(int64_t row) const {
    return std::span(values_).subspan(row * width_, width_);
  }
  double Weight(int64_t row) const { return info_.weights.empty() ? 1 : info_.weights(row); }

  // A class is given by the model's number for it. Several quantiles share one label.
  double Label(int64_t row, int32_t output = 0) const {
    return labels_[output % info_.labels.columns() * info_.rows + row];
  }

  std::vector<Case> Cases(int32_t output) const {
    std::vector<Case> cases(info_.rows);
    for (int64_t row = 0; row < info_.rows; ++row) {
      cases[row] = {Values(row)[output], Label(row, output), Weight(row)};
    }
    return cases;
  }

 private:
  const MatrixInfo& info_;
  int64_t width_;
  std::vector<float> values_;
  std::vector<float> labels_;
};

std::string ByOutput(const Model& model, const std::function<std::string(int32_t)>& figures) {
  if (model.outputs() == 1) return Grid(figures(0));
  const std::vector<std::string> names = OutputNames(model);
  std::string body;
  for (int32_t output = 0; output < std::min(model.outputs(), kMostOutputs); ++output) {
    body += Foldout("Output " + names[output], output == 0, Grid(figures(output)));
  }
  return body;
}

std::string Binary(const Model& model, const Outcomes& margins) {
  const std::vector<std::string> classes = ClassNames(model);
  const bool hard = model.link == Link::kStep;
  const auto figures = [&](int32_t output) {
    std::vector<Case> cases = margins.Cases(output);
    std::vector<Case> decisions;
    for (Case& one : cases) {
      decisions.push_back({one.predicted > 0 ? 1.0 : 0.0, std::round(one.observed), one.weight});
      if (!hard) one.predicted = 1 / (1 + std::exp(-one.predicted));
    }
    const std::string chance = "probability of " + classes[1];
    return (hard ? "" : Figure("Calibration", Calibration(cases, chance, "share observed"))) +
           Figure("Predictions", Histogram(cases, hard ? "margin" : chance)) +
           Figure("Confusion", Confusion(decisions, classes));
  };
  return Section(hard ? "Decisions" : "Calibration",
                 (hard ? "A positive margin chooses the later class."
                       : "Rows are put in tenths by their prediction. On the dashed line, a "
                         "probability means what it says. The table decides at one half.") +
                     FirstOutputsNote(model),
                 ByOutput(model, figures));
}

std::string Multiclass(const Model& model, const Outcomes& margins) {
  std::vector<Case> confidence;
  std::vector<Case> decisions;
  for (int64_t row = 0; row < margins.info().rows; ++row) {
    const std::span<const float> values = margins.Values(row);
    const auto best = std::ranges::max_element(values);
    double odds = 0;
    for (const float margin : values) odds += std::exp(margin - *best);
    const auto chosen = static_cast<double>(best - values.begin());
    decisions.push_back({chosen, margins.Label(row), margins.Weight(row)});
    confidence.push_back({1 / odds, chosen == margins.Label(row) ? 1.0 : 0.0, margins.Weight(row)});
  }
  return Section(
      "Calibration",
      "Rows are put in tenths by the probability of their likeliest class. On the dashed "
      "line, that class is right as often as the model says.",
      Grid(Figure("Calibration", Calibration(confidence, "probability of the likeliest class",
                                             "share right", Plot::kHalf)) +
           Figure("Confusion", Confusion(decisions, ClassNames(model)))));
}

std::string Regression(const Model& model, const Outcomes& predictions) {
  const auto figures = [&](int32_t output) {
    const std::vector<Case> cases = predictions.Cases(output);
    std::vector<Case> residuals = cases;
    for (Case& one : residuals) one.predicted = one.observed - one.predicted;
    return Figure("Calibration", Calibration(cases, "mean prediction", "mean label")) +
           Figure("Residuals by prediction", Residuals(cases)) +
           Figure("Residuals", Histogram(residuals, "label less prediction"));
  };
  return Section("Residuals",
                 "A residual is a label less its prediction. For calibration, rows are put in "
                 "tenths by their prediction." +
                     FirstOutputsNote(model),
                 ByOutput(model, figures));
}

std::string Quantiles(std::span<const std::string> levels, const Outcomes& predictions) {
  std::vector<Point> points;
  for (const std::string& level : levels) {
    double covered = 0;
    double all = 0;
    for (const Case& one : predictions.Cases(points.size())) {
      covered += one.observed <= one.predicted ? one.weight : 0;
      all += one.weight;
    }
    points.push_back({std::strtod(level.c_str(), nullptr), covered / all});
  }
  Plot plot({"quantile"}, {"share of labels at or below it"}, Plot::kHalf);
  plot.Rule({0, 0}, {1, 1});
  plot.Marks(points, "s0");
  const size_t middle = levels.size() / 2;
  return Section("Calibration",
                 "On the dashed line, each quantile covers the share that it should.",
                 Grid(Figure("Coverage", plot.Svg()) +
                      Figure("Residuals of the quantile " + levels[middle],
                             Residuals(predictions.Cases(middle), Plot::kHalf))));
}

std::string Ranking(const Outcomes& scores) {
  std::map<int64_t, std::vector<Case>> queries;
  const std::vector<Case> cases = scores.Cases(0);
  for (size_t row = 0; row < cases.size(); ++row) {
    queries[scores.info().queries(row)].push_back(cases[row]);
  }
  std::vector<std::vector<Case>> groups;
  groups.reserve(queries.size());
  for (auto& [id, group] : queries) groups.push_back(std::move(group));
  return Section("Ranking",
                 fmt::format("The mean label at each of the first places, over {} queries, and in "
                             "each tenth of the rows by their score.",
                             queries.size()),
                 Grid(Figure("Relevance by place", RelevanceByPlace(std::move(groups))) +
                      Figure("Relevance by score", LabelByScore(cases))));
}

// Cox's labels are times, negative if censored, and its margin is a risk. AFT's is a log time.
std::string Survival(const Model& model, const Outcomes& margins) {
  const bool cox = model.objective == "survival:cox";
  const View<const float> bounds = cox ? View<const float>() : margins.info().label_bounds;
  const double sign = cox ? 1 : -1;
  std::vector<Life> lives;
  for (int64_t row = 0; row < margins.info().rows; ++row) {
    const double label = bounds.empty() ? margins.Label(row) : bounds(row, 0);
    const double latest = !bounds.empty() ? bounds(row, 1) : label > 0 ? label : HUGE_VAL;
    const bool ended = std::isfinite(latest);
    lives.push_back({sign * margins.Values(row)[0], ended ? (label + latest) / 2 : std::abs(label),
                     ended, margins.Weight(row)});
  }
  return Section("Survival",
                 "Kaplan-Meier curves of the rows, in thirds by their predicted risk. The further "
                 "apart they lie, the better the model tells rows apart. An event that is known "
                 "only within an interval is put at its middle.",
                 Grid(Figure("Survival by predicted risk", KaplanMeier(std::move(lives)))));
}

}  // namespace

std::string FitSection(const Model& model, const Scorer& scorer, const Dataset& data) {
  const auto outcomes = [&](Output output) { return Outcomes(model, scorer, data, output); };
  if (model.objective.starts_with("survival:") || data.Info().labels.empty()) {
    return Survival(model, outcomes(Output::kMargin));
  }
  if (IsMulticlass(model)) return Multiclass(model, outcomes(Output::kMargin));
  if (IsBinary(model)) return Binary(model, outcomes(Output::kMargin));
  if (model.objective.starts_with("rank:") && !data.Info().queries.empty()) {
    return Ranking(outcomes(Output::kMargin));
  }
  const std::vector<std::string> levels = SplitList(ValueOf(model.parameters, "quantile_alpha"));
  if (model.objective == "reg:quantileerror" && std::ssize(levels) == model.outputs()) {
    return Quantiles(levels, outcomes(Output::kPrediction));
  }
  return Regression(model, outcomes(Output::kPrediction));
}

}  // namespace graft::command::report
