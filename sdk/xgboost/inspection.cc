// The calls that look into a booster: its attributes, its trees as text, and its columns' scores.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include "api_booster.h"
#include "graft/inspect.h"
#include "graft/internal/importance_names.h"

using namespace graft;
using namespace graft::xgboost;

namespace {

// Each line is a column's number, its name and its type, as in "0 age q".
Strings ReadFeatureMap(const std::string& path) {
  if (path.empty()) return {};
  std::ifstream file(path);
  if (!file) Fail("{}: cannot open the feature map", path);
  Strings names;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    if ((words >> std::ws).eof()) continue;
    size_t number = 0;
    std::string name;
    if (!(words >> number >> name) || number != names.size()) {
      Fail("{}: expected the number {} and a name, not {:?}", path, names.size(), line);
    }
    names.push_back(std::move(name));
  }
  return names;
}

// With these names, if there are any.
Model Named(Model model, const Strings& names) {
  if (names.empty()) return model;
  if (names.size() < model.columns.size()) {
    Fail("there are {} feature names for {} columns", names.size(), model.columns.size());
  }
  for (size_t at = 0; at < model.columns.size(); ++at) model.columns[at].name = names[at];
  return model;
}

GraphStyle ReadStyle(const json::Node& given) {
  GraphStyle style;
  std::map<std::string, std::string> edge;
  for (const auto& [key, attributes] :
       {std::pair{"graph_attrs", &style.graph}, std::pair{"condition_node_params", &style.splits},
        std::pair{"leaf_node_params", &style.leaves}, std::pair{"edge", &edge}}) {
    const std::optional<json::Node> node = given.Find(key);
    if (!node) continue;
    for (const auto& [name, value] : node->Members()) (*attributes)[name] = value.String();
  }
  if (edge.contains("yes_color")) style.missing_color = edge["yes_color"];
  if (edge.contains("no_color")) style.other_color = edge["no_color"];
  return style;
}

Strings DumpAs(const Model& model, const std::string& format, bool statistics) {
  if (format == "text") return DumpEach(model, DumpFormat::kText, statistics);
  if (format == "json") return DumpEach(model, DumpFormat::kJson, statistics);
  if (format == "dot") return DumpEach(model, DumpFormat::kGraphviz, statistics);
  if (!format.starts_with("dot:")) Fail("the format is {:?}: give text, json or dot", format);
  return DumpEach(model, DumpFormat::kGraphviz, statistics,
                  ReadStyle(json::Document(format.substr(4), "format").root()));
}

int GiveDump(BoosterHandle handle, const auto& read_names, int statistics, const char* format,
             bst_ulong* out_count, const char*** out) {
  return Call([&] {
    auto& booster = As<ApiBooster>(handle);
    const Model model = Named(booster.Snapshot(), read_names());
    booster.results().Give(DumpAs(model, TextAt(format, "format"), statistics != 0), out_count,
                           out);
  });
}

ImportanceType TypeCalled(const json::Node& name) {
  const auto* found = std::ranges::find(kImportanceNames, name.String());
  if (found == kImportanceNames.end())
    name.Reject("expected one of {}", fmt::join(kImportanceNames, ", "));
  return static_cast<ImportanceType>(found - kImportanceNames.begin());
}

void KeepTrees(Model& model, const json::Node& list) {
  std::vector<Tree> kept;
  for (const json::Node& item : list.Items()) {
    kept.push_back(model.trees[item.Integer(0, std::ssize(model.trees) - 1)]);
  }
  if (kept.empty()) return;
  model.trees = std::move(kept);
  model.tree_weights.clear();
  model.round_offsets = {0, std::ssize(model.trees)};
}

}  // namespace

int XGBoosterBoostedRounds(BoosterHandle booster, int* out) {
  return Call([&] { At(out, "out") = static_cast<int>(As<ApiBooster>(booster).rounds()); });
}

int XGBoosterGetNumFeature(BoosterHandle booster, bst_ulong* out) {
  return Call([&] { At(out, "out") = As<ApiBooster>(booster).columns(); });
}

int XGBoosterSetAttr(BoosterHandle booster, const char* name, const char* value) {
  return Call([&] {
    As<ApiBooster>(booster).learner().SetAttribute(
        TextAt(name, "name"), value == nullptr ? std::nullopt : std::optional<std::string>(value));
  });
}

int XGBoosterGetAttr(BoosterHandle booster, const char* name, const char** out, int* out_found) {
  return Call([&] {
    auto& read = As<ApiBooster>(booster);
    const Attributes attributes = read.learner().attributes();
    const auto found = attributes.find(TextAt(name, "name"));
    At(out, "out") = nullptr;
    At(out_found, "out_found") = found != attributes.end() ? 1 : 0;
    if (found != attributes.end()) read.results().Give(found->second, out);
  });
}

int XGBoosterGetAttrNames(BoosterHandle booster, bst_ulong* out_count, const char*** out) {
  return Call([&] {
    auto& read = As<ApiBooster>(booster);
    Strings names;
    for (const auto& item : read.learner().attributes()) {
      if (!item.first.starts_with("graft.")) names.push_back(item.first);
    }
    read.results().Give(std::move(names), out_count, out);
  });
}

int XGBoosterSetStrFeatureInfo(BoosterHandle booster, const char* field, const char** strings,
                               bst_ulong count) {
  return Call([&] {
    As<ApiBooster>(booster).SetField(TextAt(field, "field"), StringsAt(strings, count, "strings"));
  });
}

int XGBoosterGetStrFeatureInfo(BoosterHandle booster, const char* field, bst_ulong* out_count,
                               const char*** out) {
  return Call([&] {
    auto& read = As<ApiBooster>(booster);
    read.results().Give(read.Field(TextAt(field, "field")), out_count, out);
  });
}

int XGBoosterDumpModelEx(BoosterHandle booster, const char* feature_map, int statistics,
                         const char* format, bst_ulong* out_count, const char*** out) {
  const auto read = [&] { return ReadFeatureMap(TextAt(feature_map, "feature_map")); };
  return GiveDump(booster, read, statistics, format, out_count, out);
}

int XGBoosterDumpModel(BoosterHandle booster, const char* feature_map, int statistics,
                       bst_ulong* out_count, const char*** out) {
  return XGBoosterDumpModelEx(booster, feature_map, statistics, "text", out_count, out);
}

int XGBoosterDumpModelExWithFeatures(BoosterHandle booster, int count, const char** names,
                                     const char** /*types*/, int statistics, const char* format,
                                     bst_ulong* out_count, const char*** out) {
  const auto read = [&] { return StringsAt(names, count, "names"); };
  return GiveDump(booster, read, statistics, format, out_count, out);
}

int XGBoosterDumpModelWithFeatures(BoosterHandle booster, int count, const char** names,
                                   const char** types, int statistics, bst_ulong* out_count,
                                   const char*** out) {
  return XGBoosterDumpModelExWithFeatures(booster, count, names, types, statistics, "text",
                                          out_count, out);
}

int XGBoosterFeatureScore(BoosterHandle booster, const char* config, bst_ulong* out_count,
                          const char*** out_names, bst_ulong* out_dimensions,
                          const bst_ulong** out_shape, const float** out) {
  return Call([&] {
    auto& read = As<ApiBooster>(booster);
    const Config given(config);
    Model model = read.Snapshot();
    if (const auto names = given.Find("feature_names")) model = Named(model, names->Strings());
    model = Named(std::move(model), ReadFeatureMap(given.Text("feature_map")));
    if (const auto trees = given.Find("tree_idx")) KeepTrees(model, *trees);
    const std::vector<double> splits = Importance(model, ImportanceType::kWeight);
    const std::vector<double> all = Importance(model, TypeCalled(given.root()["importance_type"]));

    Strings names;
    std::vector<float> scores;
    for (size_t at = 0; at < all.size(); ++at) {
      if (splits[at] == 0) continue;
      const std::string& name = model.columns[at].name;
      names.push_back(name.empty() ? fmt::format("f{}", at) : name);
      scores.push_back(static_cast<float>(all[at]));
    }
    read.results().GiveScores(std::move(scores), out_shape, out_dimensions, out);
    read.results().Give(std::move(names), out_count, out_names);
  });
}
