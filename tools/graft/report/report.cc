// `graft report`.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "commands.h"
#include "console.h"
#include "declared.h"
#include "destination.h"
#include "graft/arrays.h"
#include "graft/internal/silent.h"
#include "graft/validation.h"
#include "models.h"
#include "reading.h"
#include "report/markup.h"
#include "report/sections.h"

namespace graft::command {
namespace {

using report::Escape;

constexpr int64_t kMostScoredRows = 50'000;
constexpr int64_t kMostShapValues = int64_t{1} << 26;

// The rows of positive weight; or, if they are over `most`, a seeded sample of about that many.
Dataset Sample(const Dataset& data, int64_t most, Dealing::By by) {
  const MatrixInfo& info = data.Info();
  std::vector<int64_t> rows(info.rows);
  std::iota(rows.begin(), rows.end(), 0);
  if (!info.weights.empty())
    std::erase_if(rows, [&](int64_t row) { return info.weights(row) == 0; });
  if (std::ssize(rows) <= most) return std::ssize(rows) == info.rows ? data : data.Part(rows);

  double share = static_cast<double>(most) / static_cast<double>(rows.size());
  if (by == Dealing::kGroups) {
    std::set<int64_t> groups;
    for (const int64_t row : rows) groups.insert(info.queries(row));
    if (groups.size() == 1) return data.Part(rows);
    share = std::max(share, 1.0 / static_cast<double>(groups.size()));
  }
  return data.Part(HoldOut(data, share, {by}).held_out);
}

Dataset ScoredRows(const Dataset& data, const Host& host) {
  const Dealing::By by = data.Info().queries.empty() ? Dealing::kRows : Dealing::kGroups;
  return ForEachRound(Sample(data, kMostScoredRows, by), host);
}

std::string List(std::string_view style, const Parameters& items) {
  std::string list;
  for (const auto& [name, value] : items) {
    list += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", Escape(name), Escape(value));
  }
  return fmt::format("<dl class=\"{}\">\n{}</dl>\n", style, list);
}

std::string Heading(const Arguments& arguments, const Model& model, const Dataset& data,
                    const Dataset& scored, std::span<const Score> scores) {
  std::string lead = fmt::format("On {}: {} rows", arguments.subject, data.Info().rows);
  if (scored.Info().rows < data.Info().rows) {
    lead += fmt::format(", of which {} are scored here", scored.Info().rows);
  }
  Parameters tiles = {{"objective", model.objective}};
  for (const Score& score : scores) tiles.emplace_back(score.metric, report::Number(score.value));
  tiles.emplace_back("rounds", std::to_string(model.rounds()));
  tiles.emplace_back("trees", std::to_string(model.trees.size()));
  tiles.emplace_back("features", std::to_string(model.columns.size()));
  return fmt::format("<h1>{}</h1>\n<p>{}.</p>\n{}", Escape(arguments.model), Escape(lead),
                     List("tiles", tiles));
}

bool AbsentIsZero(const Arguments& arguments, const Model& model) {
  const std::string given = ValueOf(arguments.parameters, "absent");
  return (given.empty() ? ValueOf(model.parameters, "absent") : given) == "zero";
}

}  // namespace

void WriteReport(const Arguments& arguments) {
  if (arguments.output.empty() && isatty(STDOUT_FILENO) != 0) {
    throw Error("the report is a web page: name a file for it, with --output report.html");
  }
  Destination out(arguments);
  const Model model = LoadRounds(arguments);
  const Scorer scorer(model, arguments.parameters, arguments.host);
  const Targets targets = TargetsFor(model, arguments);
  const Dataset data = ReadLabelled(arguments, arguments.subject, model.columns, targets);
  const Dataset scored = ScoredRows(data, arguments.host);

  std::vector<report::Curves> curves = {{arguments.subject, scorer.EvaluateEachRound(scored)}};
  for (const std::string& path : arguments.valid) {
    const Dataset other =
        ScoredRows(ReadLabelled(arguments, path, model.columns, targets), arguments.host);
    curves.push_back({path, scorer.EvaluateEachRound(other)});
  }
  const std::vector<Score> scores =
      model.rounds() > 0 ? curves[0].rounds.back() : scorer.Evaluate(scored);
  const int64_t room = std::max<int64_t>(kMostShapValues / scorer.Width(Output::kContributions), 1);
  const Dataset ungrouped = With(data, {{"qid", Array()}}, arguments.host);
  const Dataset explained = Sample(ungrouped, std::min(arguments.sample, room), Dealing::kRows);

  // Scoring has given every warning about these rows.
  const Scorer again(model, arguments.parameters, Silent(arguments.host));

  std::string body = Heading(arguments, model, data, scored, scores);
  body += report::CurvesSection(curves);
  body += report::FitSection(model, again, scored);
  body += report::ImportanceSection(model);
  if (!model.trees.empty() &&
      std::ranges::all_of(model.trees, [](const Tree& tree) { return tree.cover[0] == 0; })) {
    body += report::Section("SHAP summary",
                            "The model's file has no covers, which SHAP values need.", "");
  } else {
    body += report::ShapSections(model, again, explained, AbsentIsZero(arguments, model));
  }
  if (!model.parameters.empty()) {
    body +=
        report::Section("Parameters", "As the model records them.", List("list", model.parameters));
  }
  out.Write(report::Document(arguments.model, body));
  out.Finish();
  if (!arguments.output.empty()) Log(LogLevel::kInfo, "wrote " + arguments.output);
}

}  // namespace graft::command
