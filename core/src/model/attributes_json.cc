#include "model/attributes_json.h"

#include <array>
#include <map>
#include <string>
#include <vector>

#include "fail.h"
#include "model/objective_json.h"

namespace graft {
namespace {

// An attribute is a string, so the two lists are JSON within JSON.
constexpr const char* kClasses = "graft.classes";        // ["no","yes"]
constexpr const char* kParameters = "graft.parameters";  // [["eta","0.3"],["seed","0"]]
constexpr const char* kObjective = "graft.objective";

std::string ParametersText(const Parameters& parameters) {
  std::vector<std::array<std::string_view, 2>> pairs;
  for (const auto& [name, value] : parameters) pairs.push_back({name, value});
  return json::ToText(pairs);
}

Parameters ReadParameters(const json::Node& list) {
  Parameters parameters;
  for (const json::Node& item : list.Items()) {
    const std::vector<std::string> pair = item.Strings();
    if (pair.size() != 2) item.Reject("expected a name and a value");
    parameters.emplace_back(pair[0], pair[1]);
  }
  return parameters;
}

}  // namespace

void WriteAttributes(json::Writer& out, const Model& model) {
  std::map<std::string, std::string> all = model.attributes;
  for (const char* key : {kClasses, kParameters, kObjective}) {
    if (all.contains(key)) Fail("the attribute \"{}\" is reserved (choose another name)", key);
  }
  if (!model.classes.empty()) all[kClasses] = json::ToText(model.classes);
  if (!model.parameters.empty()) all[kParameters] = ParametersText(model.parameters);
  if (ObjectiveInFile(model) != model.objective) all[kObjective] = model.objective;
  for (const auto& [key, value] : all) out.Member(key, value);
}

void ReadAttributes(const json::Node& attributes, Model& model) {
  for (const auto& [key, value] : attributes.Members()) {
    if (key == kClasses) {
      model.classes = json::Document(value.String(), value.path()).root().Strings();
    } else if (key == kParameters) {
      model.parameters = ReadParameters(json::Document(value.String(), value.path()).root());
    } else if (key == kObjective) {
      model.objective = value.String();
    } else {
      model.attributes[key] = value.String();
    }
  }
}

}  // namespace graft
