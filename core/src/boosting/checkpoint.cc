#include "boosting/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "float_environment.h"
#include "graft/detail/fail.h"
#include "model/attributes_json.h"
#include "model/json_reader.h"
#include "model/json_writer.h"

namespace graft {
namespace {

constexpr int64_t kVersion = 1;

void WriteSet(json::Writer& out, const SetIdentity& set) {
  out.Member("name", set.name);
  out.Member("rows", set.rows);
  out.Member("digests", AsPairs(set.digests));
}

SetIdentity ReadSet(const json::Node& in) {
  return {in["name"].String(), in["rows"].Integer(0, INT64_MAX), ReadParameters(in["digests"])};
}

void WriteBest(json::Writer& out, const Score& best, const RunNote& note) {
  out.Member("rounds", note.best_rounds);
  out.Member("data", best.data);
  out.Member("metric", best.metric);
  out.Member("value", json::Exactly({&best.value, 1}));
  out.Member("higher_is_better", best.higher_is_better);
  out.Member("tree_weights", note.at_best.tree_weights);
  out.Member("objective_state", json::Exactly(note.at_best.objective_state));
}

void ReadBest(const json::Node& in, const Model& model, RunNote& note) {
  note.best_rounds = in["rounds"].Integer(0, note.course.done);
  const std::vector<double> value = in["value"].Numbers<double>();
  if (value.size() != 1 || std::isnan(value[0])) in["value"].Reject("expected one number");
  note.best = {in["data"].String(), in["metric"].String(), value[0], in["higher_is_better"].Flag()};
  note.at_best = {in["tree_weights"].Numbers<float>(), in["objective_state"].Numbers<double>()};
  const std::vector<float>& weights = note.at_best.tree_weights;
  const int64_t trees = model.round_offsets.at(note.best_rounds);
  if ((!weights.empty() && std::ssize(weights) != trees) ||
      !std::ranges::all_of(weights, [](float weight) { return std::isfinite(weight); })) {
    in["tree_weights"].Reject("expected none, or {} finite numbers", trees);
  }
}

// By name, each pair of values that differ. One that is absent is empty.
std::map<std::string, std::pair<std::string, std::string>> Differences(const Parameters& noted,
                                                                       const Parameters& now) {
  std::map<std::string, std::pair<std::string, std::string>> pairs;
  for (const auto& [name, value] : noted) pairs[name].first = value;
  for (const auto& [name, value] : now) pairs[name].second = value;
  std::erase_if(pairs, [](const auto& item) { return item.second.first == item.second.second; });
  return pairs;
}

// The stored names, as a message words them.
Parameters Worded(Parameters items) {
  static const std::map<std::string, std::string> kPhrases{
      {"revisers", "the updater of process_type=update"},
      {"own_objective", "the caller's own objective"},
      {"early_stop", "early stopping's patience"},
      {"own_metric", "the caller's own metric"},
      {"watched_set", "the watched set"},
      {"watched_metric", "the watched metric"},
      {"base_margins", "base margins"},
      {"label_bounds", "label bounds"}};
  for (auto& [name, value] : items) {
    if (const auto phrase = kPhrases.find(name); phrase != kPhrases.end()) name = phrase->second;
  }
  return items;
}

std::string ValidationNames(const Identity& identity) {
  std::vector<std::string> names;
  for (const SetIdentity& set : std::span(identity.sets).subspan(1)) {
    names.push_back(fmt::format("\"{}\"", set.name));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

void CompareSets(std::string_view called, const SetIdentity& noted, const SetIdentity& now,
                 std::vector<std::string>& differences) {
  if (noted.rows != now.rows) {
    differences.push_back(
        fmt::format("the count of rows in {} was {} and is now {}", called, noted.rows, now.rows));
    return;
  }
  for (const auto& [field, digests] : Differences(Worded(noted.digests), Worded(now.digests))) {
    differences.push_back(fmt::format("the {} of {} have changed", field, called));
  }
}

void Refuse(std::span<const std::string> differences) {
  if (differences.empty()) return;
  Fail("cannot resume another run: {} (give what that run had, or continue its model instead)",
       fmt::join(differences, "; "));
}

}  // namespace

std::string ToText(const RunNote& note) {
  json::TextWriter out;
  out.Value([&] {
    out.Member("version", kVersion);
    out.Member("first", note.course.first);
    out.Member("done", note.course.done);
    out.Member("last", note.course.last);
    out.Member("parameters", AsPairs(note.parameters));
    out.Member("settings", AsPairs(note.identity.settings));
    out.ArrayMember("sets", [&] {
      for (const SetIdentity& set : note.identity.sets) out.Value([&] { WriteSet(out, set); });
    });
    if (note.best) out.Member("best", [&, &best = *note.best] { WriteBest(out, best, note); });
  });
  return out.text();
}

RunNote ReadRunNote(const std::string& text, const Model& model) {
  const DefaultFloatEnvironment environment;
  const json::Document document(text, "graft.checkpoint");
  const json::Node in = document.root();
  if (const int64_t version = in["version"].Integer(1, INT64_MAX); version > kVersion) {
    Fail(
        "the checkpoint is of version {}, and this Graft resumes up to version {} (use a newer "
        "one)",
        version, kVersion);
  }
  RunNote note;
  note.course.done = in["done"].Integer(0, model.rounds());
  note.course.first = in["first"].Integer(0, note.course.done);
  note.course.last = in["last"].Integer(note.course.done, INT64_MAX);
  note.parameters = ReadParameters(in["parameters"]);
  note.identity.settings = ReadParameters(in["settings"]);
  for (const json::Node& set : in["sets"].Items()) note.identity.sets.push_back(ReadSet(set));
  if (note.identity.sets.empty()) in["sets"].Reject("expected the training data's, at least");
  if (const auto best = in.Find("best")) ReadBest(*best, model, note);
  return note;
}

Course CourseOf(const Model& model) {
  if (model.checkpoint.empty()) return {0, model.rounds(), model.rounds()};
  return ReadRunNote(model.checkpoint, model).course;
}

void RequireSameSettings(const Parameters& noted, const Parameters& now) {
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
  std::vector<std::string> differences;
  for (const auto& [name, values] : Differences(noted, now)) {
    differences.push_back(
        fmt::format("{} was {} and is now {}", name, shown(values.first), shown(values.second)));
  }
  Refuse(differences);
}

void RequireSameIdentity(const Identity& noted, const Identity& now) {
  RequireSameSettings(Worded(noted.settings), Worded(now.settings));
  RequireSameSettings({{"validation", ValidationNames(noted)}},
                      {{"validation", ValidationNames(now)}});
  std::vector<std::string> differences;
  for (size_t at = 0; at < std::min(noted.sets.size(), now.sets.size()); ++at) {
    CompareSets(at == 0 ? "the training data" : fmt::format("the set \"{}\"", now.sets[at].name),
                noted.sets[at], now.sets[at], differences);
  }
  Refuse(differences);
}

}  // namespace graft
