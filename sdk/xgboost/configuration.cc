#include "configuration.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "graft/detail/parse_number.h"
#include "graft/internal/components.h"
#include "graft/internal/lists.h"
#include "graft/internal/parameter_names.h"
#include "library.h"
#include "model/json_writer.h"

namespace graft::xgboost {
namespace {

using Values = std::map<std::string, std::string>;

// XGBoost's blocks, with the parameters of each that no updater or objective declares.
constexpr std::string_view kGeneric = "device,nthread,seed";
constexpr std::string_view kLearner =
    "booster,disable_default_eval_metric,multi_strategy,objective";
constexpr std::string_view kBooster = "process_type,tree_method,updater";
constexpr std::string_view kDropout = "normalize_type,one_drop,rate_drop,sample_type,skip_drop";
constexpr std::string_view kForest = "num_parallel_tree";

// XGBoost writes a flag as a digit.
std::string Spelled(const std::string& value) {
  return value == "true" ? "1" : value == "false" ? "0" : value;
}

// Hands out the parameters in force, and knows which have not been asked for.
class InForce {
 public:
  InForce(const Learner& learner, const Model& model) : registry_(*learner.host().registry) {
    Parameters given = WithDefaults(learner.parameters(), model.parameters, registry_);
    given = WithDefaults(std::move(given), {{"objective", model.objective}}, registry_);
    // The model may know of a plugin that is not here.
    for (const auto& [name, value] : given) {
      Guard([&, &name = name, &value = value] { values_[MainName(name, registry_)] = value; });
    }
    GraftComponent core{};
    core.name = "";
    core.parameters = TrainingParameters().data();
    core.parameter_count = std::ssize(TrainingParameters());
    Resolve(core);
    const Component& updater = registry_.Find(GRAFT_UPDATER, "hist", "cpu");
    const char* input = TableOf<GraftUpdaterTable>(updater).input;
    for (const Component* one : {&updater, &registry_.Find(GRAFT_MATRIX, input, "cpu")}) {
      for (const GraftParameter& parameter : Resolve(*one)) of_trees_.push_back(&parameter);
    }
  }

  Parameters all() const { return {values_.begin(), values_.end()}; }

  std::string Take(const std::string& name) {
    taken_.insert(name);
    return Spelled(values_[name]);
  }

  Values TakeEach(std::string_view names) {
    Values block;
    for (const std::string& name : SplitList(names)) block[name] = Take(name);
    return block;
  }

  // Those that are left of the updater's, under each of their names.
  Values TakeOfTrees() {
    Values block;
    for (const GraftParameter* parameter : of_trees_) {
      if (taken_.contains(parameter->name)) continue;
      const std::string value = block[parameter->name] = Take(parameter->name);
      for (const std::string& alias : SplitList(parameter->aliases)) block[alias] = value;
    }
    return block;
  }

  Values TakeRest() {
    Values block;
    for (const auto& [name, value] : values_) {
      if (!taken_.contains(name) && !value.empty()) block[name] = Take(name);
    }
    return block;
  }

 private:
  std::span<const GraftParameter> Resolve(const GraftComponent& component) {
    for (auto& [name, value] : Configure(component, all()).parameters) values_[name] = value;
    return DeclaredBy(component);
  }

  Registry& registry_;
  Values values_;
  std::vector<const GraftParameter*> of_trees_;
  std::set<std::string> taken_;
};

void WriteBlock(json::Writer& out, std::string_view key, const Values& block) {
  out.Member(key, [&] {
    for (const auto& [name, value] : block) out.Member(name, value);
  });
}

Values ReadBlock(const json::Node& block) {
  Values values;
  for (const auto& [name, value] : block.Members()) {
    if (value.IsString()) values[name] = value.String();
  }
  return values;
}

// As the model's file has it.
void WriteObjective(json::Writer& out, const json::Node& in_file, InForce& parameters) {
  for (const auto& [key, member] : in_file.Members()) {
    if (key == "name") out.Member(key, member.String());
    if (!member.IsObject()) continue;
    const Values block = ReadBlock(member);
    for (const auto& item : block) parameters.Take(item.first);
    WriteBlock(out, key, block);
  }
}

void WriteBooster(json::Writer& out, InForce& parameters, int64_t trees) {
  Values forest = parameters.TakeEach(kForest);
  forest["num_trees"] = std::to_string(trees);
  const Values training = parameters.TakeEach(kBooster);
  out.Member("name", "gbtree");
  WriteBlock(out, "dart_train_param", parameters.TakeEach(kDropout));
  WriteBlock(out, "gbtree_model_param", forest);
  WriteBlock(out, "gbtree_train_param", training);
  WriteBlock(out, "tree_train_param", parameters.TakeOfTrees());
}

// Each member of each block, under its own name. The model's shape is not a parameter.
Values Flatten(const json::Node& configuration) {
  const json::Node learner = configuration["learner"];
  std::vector<json::Node> owners{learner};
  if (const auto objective = learner.Find("objective")) owners.push_back(*objective);
  if (const auto booster = learner.Find("gradient_booster")) {
    owners.push_back(*booster);
    if (const auto inner = booster->Find("gbtree")) owners.push_back(*inner);  // as dart once had
  }
  Values values;
  for (const json::Node& owner : owners) {
    for (const auto& [key, block] : owner.Members()) {
      if (key.ends_with("_param") && key != "learner_model_param") values.merge(ReadBlock(block));
    }
    // Else it is only what XGBoost's tree_method stood for.
    const auto specified = owner.Find("specified_updater");
    if (specified && !specified->Flag()) values.erase("updater");
  }
  return values;
}

Strings MetricsIn(const json::Node& configuration) {
  Strings names;
  if (const auto metrics = configuration["learner"].Find("metrics")) {
    for (const json::Node& one : metrics->Items()) {
      names.push_back(one.IsObject() ? one["name"].String() : one.String());
    }
  }
  return names;
}

// XGBoost writes nine digits of a float, and "()" for an empty list.
bool AreAlike(const std::string& ours, const std::string& theirs) {
  if (ours == theirs || (ours.empty() && theirs == "()")) return true;
  const auto number = ParseNumber<double>(ours);
  return number && *number != std::trunc(*number) &&
         ParseNumber<float>(theirs) == static_cast<float>(*number);
}

}  // namespace

std::string SaveConfiguration(ApiBooster& booster) {
  Model outline = booster.Outline();
  InForce parameters(booster.learner(), outline);
  outline.parameters = parameters.all();
  const json::Document file(ToJson(outline));
  Values shape = ReadBlock(file.root()["learner"]["learner_model_param"]);
  shape["base_score"] = json::ToText(outline.base_scores);
  shape["num_feature"] = std::to_string(booster.columns());
  const int64_t trees =
      booster.Serving()->Read([](const Model& model) { return std::ssize(model.trees); });

  json::TextWriter out;
  out.Value([&] {
    out.Member("learner", [&] {
      WriteBlock(out, "generic_param", parameters.TakeEach(kGeneric));
      WriteBlock(out, "learner_model_param", shape);
      WriteBlock(out, "learner_train_param", parameters.TakeEach(kLearner));
      out.Member("gradient_booster", [&] { WriteBooster(out, parameters, trees); });
      out.Member("objective",
                 [&] { WriteObjective(out, file.root()["learner"]["objective"], parameters); });
      out.ArrayMember("metrics", [&] {
        for (const std::string& name : SplitList(parameters.Take("eval_metric"))) {
          out.Value([&] { out.Member("name", name); });
        }
      });
      WriteBlock(out, "graft_param", parameters.TakeRest());
    });
    out.Member("version", kVersion);
  });
  return out.text();
}

void LoadConfiguration(ApiBooster& booster, const json::Node& configuration) {
  const Values wanted = Flatten(configuration);
  const Strings metrics = MetricsIn(configuration);
  // These decide what the other defaults are, or else the objective cannot do without them.
  if (!booster.learner().has_model()) {
    for (const char* name : {"objective", "num_class", "quantile_alpha", "expectile_alpha"}) {
      if (wanted.contains(name)) booster.SetParameter(name, wanted.at(name));
    }
  }
  const json::Document current(SaveConfiguration(booster));
  Values present = Flatten(current.root());
  Registry& registry = *booster.learner().host().registry;
  for (const Component* component : registry.Components("cpu")) {
    for (const auto& [name, initial] : Configure(*component, {}).parameters) {
      present.emplace(name, Spelled(initial));
    }
  }
  for (const auto& [name, value] : wanted) {
    const bool known = Guard([&, &name = name] { MainName(name, registry); }).code == GRAFT_OK;
    if (known && !AreAlike(present[name], value)) booster.SetParameter(name, value);
  }
  if (!metrics.empty() && metrics != MetricsIn(current.root())) {
    booster.learner().Set({{"eval_metric", ""}});
    for (const std::string& metric : metrics) booster.SetParameter("eval_metric", metric);
  }
}

}  // namespace graft::xgboost
