// The SHAP summary and the dependence plots.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <numbers>
#include <numeric>

#include "column_values.h"
#include "graft/page_view.h"
#include "models.h"
#include "report/markup.h"
#include "report/plot.h"
#include "report/sections.h"

namespace graft::command::report {
namespace {

constexpr size_t kSummaryFeatures = 12;
constexpr size_t kDependenceFeatures = 6;
constexpr size_t kMostCategories = 12;
constexpr int kShades = 5;  // of the ramp in style.css

// The places of the largest few, largest first, leaving out zeros.
std::vector<size_t> Largest(std::span<const double> sizes, size_t most) {
  std::vector<size_t> places(sizes.size());
  std::iota(places.begin(), places.end(), 0);
  std::erase_if(places, [&](size_t place) { return !(sizes[place] > 0); });
  std::ranges::stable_sort(places, std::greater(), [&](size_t place) { return sizes[place]; });
  places.resize(std::min(most, places.size()));
  return places;
}

// One feature, and its part in one output, over the sample.
struct Effect {
  std::string name;
  bool categorical = false;
  std::vector<std::string> categories;  // as the sample numbers them; may be empty
  std::vector<Point> points;            // each row's value and SHAP value
};

class Explanations {
 public:
  Explanations(const Model& model, const Scorer& scorer, const Dataset& sample, bool absent_is_zero)
      : model_(model),
        sample_(sample),
        absent_is_zero_(absent_is_zero),
        names_(FeatureNames(model)),
        values_(scorer.Predict(sample, Output::kContributions)) {}

  const std::vector<std::string>& names() const { return names_; }

  // By feature.
  std::vector<double> MeanSizes(int32_t output) const {
    std::vector<double> sizes(names_.size());
    for (int64_t row = 0; row < rows(); ++row) {
      for (size_t i = 0; i < sizes.size(); ++i) sizes[i] += std::abs(At(row, output, i)) / rows();
    }
    return sizes;
  }

  std::vector<Effect> Strongest(int32_t output, size_t most) const {
    const std::vector<size_t> features = Largest(MeanSizes(output), most);
    std::vector<size_t> places(features.size());
    std::ranges::transform(features, places.begin(), [&](size_t one) { return PlaceOf(one); });
    std::vector<Effect> effects;
    for (const std::vector<float>& values : ColumnValues(sample_, places, absent_is_zero_)) {
      effects.push_back(EffectOf(features[effects.size()], output, values));
    }
    return effects;
  }

 private:
  int64_t rows() const { return sample_.Info().rows; }
  double At(int64_t row, int32_t output, size_t feature) const {
    return values_[(row * model_.outputs() + output) * (names_.size() + 1) + feature];
  }

  // Among the sample's columns.
  size_t PlaceOf(size_t feature) const {
    const std::vector<Column>& columns = sample_.Info().columns;
    if (!AreNamed(columns) || !AreNamed(model_.columns)) return feature;
    return std::ranges::find(columns, names_[feature], &Column::name) - columns.begin();
  }

  Effect EffectOf(size_t feature, int32_t output, std::span<const float> values) const {
    const std::vector<Column>& columns = sample_.Info().columns;
    const size_t place = PlaceOf(feature);
    const bool own_names = place < columns.size() && !columns[place].categories.empty();
    Effect effect{names_[feature],
                  model_.columns[feature].categorical,
                  (own_names ? columns[place] : model_.columns[feature]).categories,
                  {}};
    for (const float value : values) {
      effect.points.push_back({value, At(std::ssize(effect.points), output, feature)});
    }
    return effect;
  }

  const Model& model_;
  const Dataset& sample_;
  bool absent_is_zero_;
  std::vector<std::string> names_;
  std::vector<float> values_;
};

// Places each value in a row of a plot, which swells where values crowd.
std::vector<Point> Swarm(std::span<const double> values, double row, Range range) {
  constexpr double kSlots = 120;
  const auto slot = [&](double value) {
    return range.high > range.low
               ? std::round(kSlots * (value - range.low) / (range.high - range.low))
               : 0;
  };
  std::map<double, int> crowds;
  int largest = 0;
  for (const double value : values) largest = std::max(largest, ++crowds[slot(value)]);
  std::vector<Point> points;
  for (const double value : values) {
    const double reach = std::sqrt((crowds[slot(value)] - 1.0) / std::max(largest, 20));
    const double even = std::fmod(points.size() * std::numbers::phi, 1.0) - 0.5;
    points.push_back({value, row + 0.76 * reach * even});
  }
  return points;
}

// A number's colour is its rank in the sample, with ties in the middle of theirs.
std::vector<std::string> Styles(const Effect& effect) {
  std::vector<double> sorted = Xs(effect.points);
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  const auto rank = [&](double value) {
    const auto ties = std::ranges::equal_range(sorted, value);
    return static_cast<double>((ties.begin() - sorted.begin()) + (ties.end() - sorted.begin()));
  };
  std::vector<std::string> styles;
  for (const auto [value, shap] : effect.points) {
    if (std::isnan(value) || effect.categorical) {
      styles.emplace_back(std::isnan(value) ? "missing" : "category");
      continue;
    }
    const double least = rank(sorted.front());
    const double share = (rank(value) - least) / std::max(rank(sorted.back()) - least, 1.0);
    styles.push_back(fmt::format("r{}", std::min(static_cast<int>(share * kShades), kShades - 1)));
  }
  return styles;
}

std::string Summary(std::span<const Effect> effects) {
  Axis down;
  std::vector<double> all = {0};
  for (const Effect& effect : effects) {
    down.names.push_back(effect.name);
    std::ranges::copy(Ys(effect.points), std::back_inserter(all));
  }
  const Range range = Extent(all);
  Plot plot({"SHAP value", range}, down, Plot::kWhole);
  plot.Rule({0, -1}, {0, static_cast<double>(effects.size())});
  for (size_t row = 0; row < effects.size(); ++row) {
    const std::vector<Point> points = Swarm(Ys(effects[row].points), row, range);
    const std::vector<std::string> styles = Styles(effects[row]);
    constexpr size_t kBatch = 100;  // in turns, so that no colour buries the others
    for (size_t first = 0; first < points.size(); first += kBatch) {
      std::map<std::string_view, std::vector<Point>> by_style;
      for (size_t i = first; i < std::min(first + kBatch, points.size()); ++i) {
        by_style[styles[i]].push_back(points[i]);
      }
      for (const auto& [style, dots] : by_style) plot.Dots(dots, style);
    }
  }
  return R"(<div class="legend"><span>low<i class="ramp"></i>high value</span>)"
         R"(<span><i class="category"></i>a category</span>)"
         R"(<span><i class="missing"></i>missing</span></div>)" +
         plot.Svg();
}

std::string NumberDependence(const Effect& effect) {
  std::vector<Point> present;
  std::vector<Point> missing;
  for (const Point point : effect.points)
    (std::isnan(point.x) ? missing : present).push_back(point);
  const bool whole =
      std::ranges::all_of(present, [](Point point) { return point.x == std::trunc(point.x); });
  std::vector<double> shap = Ys(effect.points);
  shap.push_back(0);
  Plot plot({"value", Bulk(Xs(present)), whole, !missing.empty()}, {"SHAP value", Extent(shap)});
  plot.Rule({-HUGE_VAL, 0}, {HUGE_VAL, 0});
  plot.Dots(present, "s0");
  plot.Dots(missing, "missing");
  return plot.Svg();
}

// A row for each of the commonest categories, by falling mean.
std::string CategoryDependence(const Effect& effect) {
  struct Row {
    std::string name;
    std::vector<double> values = {};
    const char* style = "missing";
  };
  std::map<double, std::vector<double>> by_code;
  Row missing{"(missing)"};
  for (const auto [code, shap] : effect.points) {
    (std::isnan(code) ? missing.values : by_code[code]).push_back(shap);
  }
  std::vector<Row> rows;
  for (auto& [code, values] : by_code) {
    const bool named = IsIndex(code, std::ssize(effect.categories));
    rows.push_back({named ? effect.categories[static_cast<size_t>(code)] : fmt::format("{}", code),
                    std::move(values), "category"});
  }
  std::ranges::stable_sort(rows, std::greater(), [](const Row& row) { return row.values.size(); });
  Row others{fmt::format("({} others)", rows.size() - std::min(rows.size(), kMostCategories - 1))};
  for (const bool crowded = rows.size() > kMostCategories;
       crowded && rows.size() >= kMostCategories; rows.pop_back()) {
    std::ranges::copy(rows.back().values, std::back_inserter(others.values));
  }
  std::ranges::stable_sort(rows, std::greater(), [](const Row& row) {
    return std::accumulate(row.values.begin(), row.values.end(), 0.0) / row.values.size();
  });
  for (const Row& row : {others, missing}) {
    if (!row.values.empty()) rows.push_back(row);
  }

  Axis down;
  for (const Row& row : rows) down.names.push_back(row.name);
  std::vector<double> shap = Ys(effect.points);
  shap.push_back(0);
  const Range range = Extent(shap);
  Plot plot({"SHAP value", range}, down);
  plot.Rule({0, -1}, {0, static_cast<double>(rows.size())});
  for (size_t i = 0; i < rows.size(); ++i)
    plot.Dots(Swarm(rows[i].values, i, range), rows[i].style);
  return plot.Svg();
}

std::string Dependence(std::span<const Effect> effects) {
  std::string figures;
  for (const Effect& effect : effects.first(std::min(effects.size(), kDependenceFeatures))) {
    figures += Figure(effect.name,
                      effect.categorical ? CategoryDependence(effect) : NumberDependence(effect));
  }
  return Grid(figures);
}

// Each feature's mean absolute SHAP value, stacked by output.
std::string AcrossOutputs(const Explanations& explanations, std::vector<std::string> outputs) {
  const size_t stacks = std::min<size_t>(outputs.size(), kSeries);
  std::vector<double> totals(explanations.names().size());
  std::vector<std::vector<double>> parts(stacks, totals);
  for (size_t output = 0; output < outputs.size(); ++output) {
    const std::vector<double> sizes = explanations.MeanSizes(output);
    for (size_t i = 0; i < sizes.size(); ++i) {
      totals[i] += sizes[i];
      parts[std::min(output, stacks - 1)][i] += sizes[i];
    }
  }
  if (outputs.size() > stacks)
    outputs[stacks - 1] = fmt::format("({} others)", outputs.size() - stacks + 1);
  outputs.resize(stacks);

  const std::vector<size_t> features = Largest(totals, kSummaryFeatures);
  std::string table = R"(<div class="scroll"><table class="bars"><thead><tr><th></th>)"
                      "<th>mean absolute SHAP value</th></tr></thead>\n";
  for (const size_t feature : features) {
    table += fmt::format("<tr><th>{}</th><td><div>", Escape(explanations.names()[feature]));
    for (size_t stack = 0; stack < stacks; ++stack) {
      table += fmt::format(R"(<i class="{}" style="width:{:.2f}%"></i>)", SeriesStyle(stack),
                           92 * parts[stack][feature] / totals[features[0]]);
    }
    table += fmt::format("<span>{}</span></div></td></tr>\n", Number(totals[feature]));
  }
  return Legend(outputs) + table + "</table></div>";
}

}  // namespace

std::string ShapSections(const Model& model, const Scorer& scorer, const Dataset& sample,
                         bool absent_is_zero) {
  const Explanations explanations(model, scorer, sample, absent_is_zero);
  const std::vector<std::string> outputs = OutputNames(model);
  std::string summaries;
  std::string dependence;
  for (int32_t output = 0; output < std::min(model.outputs(), kMostOutputs); ++output) {
    const std::vector<Effect> effects = explanations.Strongest(output, kSummaryFeatures);
    if (effects.empty()) continue;
    const auto add = [&](std::string& section, const std::string& body) {
      const std::string title = (IsMulticlass(model) ? "Class " : "Output ") + outputs[output];
      section += model.outputs() == 1 ? body : Foldout(title, section.empty(), body);
    };
    add(summaries, Summary(effects));
    add(dependence, Dependence(effects));
  }
  if (summaries.empty()) return "";
  if (model.outputs() > 1) summaries = AcrossOutputs(explanations, outputs) + summaries;
  return Section("SHAP summary",
                 fmt::format("How far each feature moves a row's margin from the mean, with a dot "
                             "for each of {} rows. The features that move it most come first.{}",
                             sample.Info().rows, FirstOutputsNote(model)),
                 summaries) +
         Section("Dependence",
                 "Each row's SHAP value against the feature's own value. Spread at one value is "
                 "the work of interactions. Values far from the rest are drawn on the edge.",
                 dependence);
}

}  // namespace graft::command::report
