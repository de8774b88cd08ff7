#include <fmt/core.h>

#include "report/markup.h"
#include "report/plot.h"
#include "report/sections.h"

namespace graft::command::report {

std::string CurvesSection(std::span<const Curves> files) {
  const auto& rounds = files[0].rounds;
  if (rounds.empty() || rounds[0].empty()) return "";
  const size_t metrics = rounds[0].size();
  std::string figures;
  for (size_t metric = 0; metric < metrics; ++metric) {
    std::vector<std::vector<Point>> lines;
    std::vector<double> values;
    std::vector<std::string> names;
    for (const Curves& file : files) {
      std::vector<Point>& line = lines.emplace_back();
      for (const std::vector<Score>& scores : file.rounds) {
        line.push_back({static_cast<double>(line.size() + 1), scores[metric].value});
        values.push_back(scores[metric].value);
      }
      names.push_back(fmt::format("{}: {}", file.name, Number(line.back().y)));
    }
    Plot plot({"round", Extent(Xs(lines[0])), /*whole=*/true}, {"", Extent(values)},
              metrics == 1   ? Plot::kWhole
              : metrics == 2 ? Plot::kHalf
                             : Plot::kThird);
    for (size_t i = 0; i < lines.size(); ++i) {
      if (rounds.size() <= 20) {
        plot.Marks(lines[i], SeriesStyle(i));
      } else {
        plot.Line(lines[i], SeriesStyle(i));
      }
    }
    figures += Figure(rounds[0][metric].metric, plot.Svg() + Legend(names));
  }
  return Section("Learning curves",
                 "The score after each round. If it turns for the worse on rows that were not "
                 "trained on, the later rounds fit noise.",
                 Grid(figures));
}

}  // namespace graft::command::report
