#include "report/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "report/markup.h"

namespace graft::command::report {
namespace {

struct Mean {
  double sum = 0;
  double weight = 0;

  void Add(double value, double its_weight) {
    sum += value * its_weight;
    weight += its_weight;
  }
  double value() const { return sum / weight; }
};

// Cuts items into up to `count` runs of about one length, by rising key. Ties stay together.
template <class Item>
std::vector<std::span<Item>> Runs(std::vector<Item>& items, double Item::* key, size_t count) {
  std::erase_if(items, [&](const Item& item) { return std::isnan(item.*key); });
  std::ranges::stable_sort(items, {}, key);
  std::vector<std::span<Item>> runs;
  auto begin = items.begin();
  for (size_t run = 1; begin != items.end(); ++run) {
    const auto last = items.begin() + (items.size() * run - 1) / count;
    if (last < begin) continue;
    const auto end = std::ranges::upper_bound(items, (*last).*key, {}, key);
    runs.emplace_back(std::exchange(begin, end), end);
  }
  return runs;
}

std::vector<Point> TenthMeans(std::vector<Case> cases) {
  std::vector<Point> points;
  for (const std::span<Case> tenth : Runs(cases, &Case::predicted, 10)) {
    Mean predicted;
    Mean observed;
    for (const Case& one : tenth) {
      predicted.Add(one.predicted, one.weight);
      observed.Add(one.observed, one.weight);
    }
    points.push_back({predicted.value(), observed.value()});
  }
  return points;
}

Range Union(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

// The share still going after each time, as steps. A censored row counts until its time.
std::vector<Point> Survivors(std::span<Life> lives) {
  std::ranges::stable_sort(lives, {},
                           [](const Life& life) { return std::pair(life.time, !life.ended); });
  double at_risk = 0;
  for (const Life& life : lives) at_risk += life.weight;
  std::vector<Point> steps = {{0, 1}};
  double share = 1;
  for (const Life& life : lives) {
    if (life.ended) share *= 1 - life.weight / std::max(at_risk, life.weight);
    at_risk -= life.weight;
    if (steps.back().y - share < 0.002) continue;  // under a pixel
    steps.insert(steps.end(), {{life.time, steps.back().y}, {life.time, share}});
  }
  steps.push_back({lives.back().time, share});
  return steps;
}

}  // namespace

std::string Calibration(std::vector<Case> cases, const std::string& predicted,
                        const std::string& observed, Plot::Width width) {
  const std::vector<Point> points = TenthMeans(std::move(cases));
  const Range range = Union(Extent(Xs(points)), Extent(Ys(points)));
  Plot plot({predicted, range}, {observed, range}, width);
  plot.Rule({-HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL});
  plot.Marks(points, "s0");
  return plot.Svg();
}

std::string LabelByScore(std::vector<Case> cases) {
  const std::vector<Point> points = TenthMeans(std::move(cases));
  Plot plot({"mean score", Extent(Xs(points))}, {"mean label", Extent(Ys(points))}, Plot::kHalf);
  plot.Marks(points, "s0");
  return plot.Svg();
}

std::string Histogram(std::span<const Case> cases, const std::string& title) {
  constexpr int kBins = 30;
  std::vector<double> values(cases.size());
  std::ranges::transform(cases, values.begin(), &Case::predicted);
  const Range range = Bulk(values);
  const double width = (range.high - range.low) / kBins;
  double all = 0;
  for (const Case& one : cases) all += one.weight;
  std::array<double, kBins> percents{};
  for (const Case& one : cases) {
    if (std::isnan(one.predicted)) continue;
    const double bin = width > 0 ? (one.predicted - range.low) / width : 0;
    percents[static_cast<size_t>(std::clamp(bin, 0.0, kBins - 1.0))] += 100 * one.weight / all;
  }
  Plot plot({title, range}, {"% of rows", {0, std::ranges::max(percents)}});
  for (int bin = 0; bin < kBins; ++bin) {
    plot.Bar({range.low + bin * width, range.low + (bin + 1) * width}, percents[bin], "s0");
  }
  return plot.Svg();
}

std::string Residuals(std::span<const Case> cases, Plot::Width width) {
  constexpr size_t kMostDots = 2000;
  const size_t count = std::min(cases.size(), kMostDots);
  std::vector<Point> points(count);
  for (size_t i = 0; i < count; ++i) {
    const Case& one = cases[i * cases.size() / count];
    points[i] = {one.predicted, one.observed - one.predicted};
  }
  Plot plot({"prediction", Bulk(Xs(points))}, {"residual", Union(Bulk(Ys(points)), {0, 0})}, width);
  plot.Dots(points, "s0");
  plot.Rule({-HUGE_VAL, 0}, {HUGE_VAL, 0});
  return plot.Svg();
}

std::string Confusion(std::span<const Case> cases, std::span<const std::string> classes) {
  constexpr size_t kMostClasses = 10;
  std::map<double, double> totals;
  std::map<std::pair<double, double>, double> cells;
  for (const Case& one : cases) {
    totals[one.observed] += one.weight;
    cells[{one.observed, one.predicted}] += one.weight;
  }
  std::vector<size_t> shown(classes.size());
  std::iota(shown.begin(), shown.end(), 0);
  std::ranges::stable_sort(shown, std::greater(), [&](size_t place) { return totals[place]; });
  shown.resize(std::min(shown.size(), kMostClasses));
  std::ranges::sort(shown);

  std::string table = R"(<table class="cells"><thead><tr><th></th>)";
  for (const size_t place : shown) table += fmt::format("<th>{}</th>", Escape(classes[place]));
  table += "</tr></thead>\n";
  for (const size_t label : shown) {
    table += fmt::format("<tr><th>{}</th>", Escape(classes[label]));
    for (const size_t chosen : shown) {
      const double cell = cells[{label, chosen}];
      table += fmt::format(R"(<td style="background:rgb(43 123 214/{:.2f});">{}</td>)",
                           0.04 + (cell > 0 ? 0.66 * cell / totals[label] : 0),
                           cell == std::round(cell) ? fmt::format("{:.0f}", cell) : Number(cell));
    }
    table += "</tr>\n";
  }
  return table +
         fmt::format(
             R"(</table><div class="legend">A row for each label, and a column for each prediction{}.</div>)",
             shown.size() < classes.size() ? ", of the commonest classes" : "");
}

std::string RelevanceByPlace(std::vector<std::vector<Case>> groups) {
  constexpr size_t kPlaces = 10;
  const auto by = [&](double Case::* key) {
    std::vector<Mean> means;
    for (std::vector<Case>& group : groups) {
      // Of rows that tie the worst goes first, so that a sorted file flatters no model.
      std::ranges::stable_sort(
          group, {}, [&](const Case& one) { return std::pair(-(one.*key), one.observed); });
      means.resize(std::max(means.size(), std::min(group.size(), kPlaces)));
      for (size_t place = 0; place < std::min(group.size(), kPlaces); ++place) {
        means[place].Add(group[place].observed, group[place].weight);
      }
    }
    std::vector<Point> points;
    points.reserve(means.size());
    for (const Mean& mean : means) points.push_back({points.size() + 1.0, mean.value()});
    return points;
  };
  const std::vector<Point> ours = by(&Case::predicted);
  const std::vector<Point> best = by(&Case::observed);
  Plot plot({"place", Extent(Xs(ours)), /*whole=*/true},
            {"mean label", Union(Extent(Ys(ours)), Extent(Ys(best)))}, Plot::kHalf);
  plot.Marks(best, "s1");
  plot.Marks(ours, "s0");
  return plot.Svg() + Legend(std::vector<std::string>{"the model's order", "the best order"});
}

std::string KaplanMeier(std::vector<Life> lives) {
  double longest = 0;
  for (const Life& life : lives) longest = std::max(longest, life.time);
  Plot plot({"time", {0, longest}}, {"share with no event yet"}, Plot::kWhole);
  const std::vector<std::span<Life>> runs = Runs(lives, &Life::risk, 3);
  std::vector<std::string> names;
  for (size_t i = 0; i < runs.size(); ++i) {
    const std::vector<Point> steps = Survivors(runs[i]);
    plot.Line(steps, SeriesStyle(i));
    const auto half = std::ranges::find_if(steps, [](Point step) { return step.y <= 0.5; });
    const char* risk = i == 0 ? "lowest" : i + 1 == runs.size() ? "highest" : "middle";
    names.push_back(fmt::format("{} risk: {} rows, median time {}", risk, runs[i].size(),
                                half == steps.end() ? "not reached" : Number(half->x)));
  }
  return plot.Svg() + Legend(names);
}

}  // namespace graft::command::report
