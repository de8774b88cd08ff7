// `graft inspect`.
#include "graft/inspect.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "commands.h"
#include "csv.h"
#include "destination.h"
#include "graft/schedule.h"
#include "importance.h"
#include "models.h"

namespace graft::command {
namespace {

DumpFormat ParseDumpFormat(const std::string& name) {
  if (name == "text") return DumpFormat::kText;
  if (name == "json") return DumpFormat::kJson;
  if (name == "dot") return DumpFormat::kGraphviz;
  throw Error(fmt::format("--dump {}: it must be text, json or dot", name));
}

// A name must not break its line, or give the terminal orders.
std::string Printable(const std::string& text) {
  const bool plain =
      std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == 127; });
  return plain ? text : fmt::format("{:?}", text);
}

int64_t Depth(const Tree& tree) {
  int64_t depth = -1;
  for (std::vector<int32_t> level = {0}; !level.empty(); ++depth) {
    for (const int32_t node : std::exchange(level, {})) {
      if (!tree.IsLeaf(node)) level.insert(level.end(), {tree.left[node], tree.right[node]});
    }
  }
  return depth;
}

std::string Facts(const Model& model) {
  std::string text;
  const auto add = [&](std::string_view name, const std::vector<std::string>& values) {
    if (values.empty() || values[0].empty()) return;
    text += fmt::format("{:13}{}\n", name, Printable(fmt::to_string(fmt::join(values, ", "))));
  };
  int64_t leaves = 0;
  int64_t depth = 0;
  for (const Tree& tree : model.trees) {
    leaves += std::ranges::count_if(tree.left, [](int32_t child) { return child < 0; });
    depth = std::max(depth, Depth(tree));
  }
  const Targets targets = Recall(model);
  add("objective", {model.objective});
  add("label", targets.labels);
  add("bounds", {targets.lower, targets.upper});
  add("weight", {targets.weight});
  add("qid", {targets.query});
  add("offset", {targets.offset});
  add("classes", model.classes);
  add("outputs", {std::to_string(model.outputs())});
  add("base score", {fmt::to_string(fmt::join(model.base_scores, ", "))});
  add("rounds", {std::to_string(model.rounds())});
  if (!model.checkpoint.empty()) {
    const Course course = CourseOf(model);
    add("checkpoint", {fmt::format("after round {} of {}", course.done, course.last)});
  }
  add("trees", {std::to_string(model.trees.size())});
  add("leaves", {std::to_string(leaves)});
  add("depth", {std::to_string(depth)});
  add("features", {std::to_string(model.columns.size())});
  if (!model.parameters.empty()) text += "\nParameters:\n";
  for (const auto& [name, value] : model.parameters) {
    text += fmt::format("  {}={}\n", Printable(name), Printable(value));
  }
  return text;
}

std::string Kind(const Column& column) {
  if (!column.categorical) return "number";
  if (column.categories.empty()) return "codes";
  return fmt::format("{} categories", column.categories.size());
}

// The name comes last, where one of any length or script leaves the table straight.
std::string FeatureTable(const Model& model) {
  std::string text = fmt::format("\nFeatures, by total gain:\n{:>13}  {:16}name\n",
                                 fmt::join(kImportanceNames, ""), "kind");
  int64_t unlisted = 0;
  for (const auto& [column, name, scores] : RankFeatures(model)) {
    if (scores[0] == 0 && model.columns[column].name.empty()) {
      ++unlisted;
    } else {
      text += fmt::format("{:13.6g}  {:16}{}\n", fmt::join(scores, ""), Kind(model.columns[column]),
                          Printable(name));
    }
  }
  if (unlisted > 0) text += fmt::format("  and {} that no tree splits on\n", unlisted);
  return text;
}

std::string ImportanceCsv(const Model& model, bool verbatim) {
  std::string text = fmt::format("feature,{}\n", fmt::join(kImportanceNames, ","));
  for (const auto& [column, name, scores] : RankFeatures(model)) {
    text += fmt::format("{},{:.9g}\n", CsvCell(name, verbatim), fmt::join(scores, ","));
  }
  return text;
}

}  // namespace

void Inspect(const Arguments& arguments) {
  if (arguments.importance && !arguments.dump.empty()) {
    throw Error("give only one of --importance and --dump");
  }
  Destination out(arguments);
  const Model model = LoadRounds(arguments);
  if (!arguments.dump.empty()) {
    out.Write(Dump(model, ParseDumpFormat(arguments.dump), /*statistics=*/true));
  } else {
    out.Write(arguments.importance ? ImportanceCsv(model, arguments.verbatim)
                                   : Facts(model) + FeatureTable(model));
  }
  out.Finish();
}

}  // namespace graft::command
