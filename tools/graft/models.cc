#include "models.h"

#include <fmt/core.h>

#include <charconv>
#include <string_view>

#include "console.h"
#include "declared.h"

namespace graft::command {
namespace {

std::vector<std::string> Numbered(std::string_view prefix, int64_t count) {
  std::vector<std::string> names(count);
  for (int64_t i = 0; i < count; ++i) names[i] = fmt::format("{}{}", prefix, i);
  return names;
}

struct RoundRange {
  int64_t begin;
  int64_t end;
  int64_t step;
};

RoundRange ParseRange(const std::string& text, int64_t rounds) {
  RoundRange range{0, rounds, 1};
  const std::string whole = text.find(':') == std::string::npos ? ':' + text : text;
  const char* at = whole.data();
  const char* const end = at + whole.size();
  for (int64_t* number : {&range.begin, &range.end, &range.step}) {
    const auto [stop, error] = std::from_chars(at, end, *number);  // one left out stays as it is
    if (error == std::errc::result_out_of_range) break;
    at = stop != end && *stop == ':' && number != &range.step ? stop + 1 : stop;
  }
  if (at != end || range.begin < 0 || range.begin >= range.end || range.end > rounds ||
      range.step < 1) {
    throw Error(
        fmt::format("--rounds {}: give A:B, with 0 <= A < B <= {}, the model's number of rounds",
                    text, rounds));
  }
  return range;
}

}  // namespace

Model LoadRounds(const Arguments& arguments) {
  Model model = LoadModel(arguments.model);
  if (arguments.range.empty()) return model;
  const auto [begin, end, step] = ParseRange(arguments.range, model.rounds());
  return Slice(model, begin, end, step);
}

Targets TargetsFor(const Model& model, const Arguments& arguments) {
  if (!arguments.targets.offset.empty() && Recall(model).offset.empty() &&
      ValueOf(model.parameters, "offset") != "true") {
    Log(LogLevel::kWarning,
        fmt::format("--offset {}: the model notes no offset, so the column replaces its starting "
                    "score, as XGBoost's base_margin does. That is right only if it was trained so",
                    arguments.targets.offset));
  }
  WarnIfTakesCodes(model);
  return Recall(model, arguments.targets);
}

void WarnIfTakesCodes(const Model& model) {
  if (!model.attributes.contains("graft.categories")) return;
  Log(LogLevel::kWarning,
      "a plain model takes codes in place of categories: each is a place, from 0, in its attribute "
      "graft.categories");
}

std::vector<std::string> FeatureNames(const Model& model) {
  std::vector<std::string> names = Numbered("f", std::ssize(model.columns));
  for (size_t i = 0; i < names.size(); ++i) {
    if (!model.columns[i].name.empty()) names[i] = model.columns[i].name;
  }
  return names;
}

std::vector<std::string> OutputNames(const Model& model) {
  if (IsMulticlass(model)) return ClassNames(model);
  for (const std::string name : {"quantile_alpha", "expectile_alpha"}) {
    std::vector<std::string> levels = SplitList(ValueOf(model.parameters, name));
    for (std::string& level : levels) level.insert(0, 1, name[0]);
    if (std::ssize(levels) == model.outputs()) return levels;
  }
  const std::vector<std::string> labels = Recall(model).labels;
  return std::ssize(labels) == model.outputs() ? labels : Numbered("", model.outputs());
}

bool IsBinary(const Model& model) {
  return model.link == Link::kLogistic || model.link == Link::kStep ||
         model.objective == "binary:logitraw" || (!IsMulticlass(model) && !model.classes.empty());
}

std::vector<std::string> ClassNames(const Model& model) {
  const int64_t count = IsMulticlass(model) ? model.outputs() : 2;
  return std::ssize(model.classes) == count ? model.classes : Numbered("", count);
}

}  // namespace graft::command
