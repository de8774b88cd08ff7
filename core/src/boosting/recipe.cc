#include "boosting/recipe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "boosting/base_margins.h"
#include "boosting/classes.h"
#include "boosting/updaters.h"
#include "graft/detail/fail.h"
#include "parameters/known.h"
#include "parameters/names.h"
#include "runtime/instance.h"
#include "team/steps.h"

namespace graft {
namespace {

// Its name, and the reason.
std::pair<std::string, std::string> SuitedObjective(const RowInfo& rows, int64_t num_class) {
  const size_t classes = rows.classes.size();
  std::string name = "reg:squarederror";
  std::string reason = "the labels are numbers";
  if (classes > 0) {
    name = classes > 2 || num_class > 1 ? "multi:softprob" : "binary:logistic";
    reason = fmt::format("the labels are {} different strings", classes);
  } else if (!rows.label_bounds.empty()) {
    name = "survival:aft";
    reason = "the labels have bounds";
  } else if (!rows.queries.empty()) {
    name = "rank:ndcg";
    reason = "the rows have query ids";
  }
  return {name, reason};
}

std::string DefaultObjective(const MatrixInfo& info, int64_t num_class, const Runtime& runtime) {
  const auto [name, reason] = WhereThereAreRows(runtime.team(), info.rows,
                                                [&] { return SuitedObjective(info, num_class); });
  runtime.context().Info(fmt::format("using objective={}, as {}", name, reason));
  return name;
}

std::vector<float> GivenBaseScores(std::span<const double> given, const Model& model) {
  std::vector<float> scores;
  for (const double item : given) {
    const float score = scores.emplace_back(item);
    if (!std::isfinite(score)) Fail("base_score={}: that is too large for a float", item);
    if (model.link == Link::kLogistic && (score <= 0 || score >= 1)) {
      Fail("base_score={}: under {} it is a probability, above 0 and below 1", item,
           model.objective);
    }
    if (model.link == Link::kExp && score <= 0) {
      Fail("base_score={}: under {} it is a prediction, above 0", item, model.objective);
    }
  }
  if (scores.size() == 1) scores.resize(model.outputs(), float{scores[0]});
  if (!scores.empty() && std::ssize(scores) != model.outputs()) {
    Fail("base_score has {} values, but the model has {} outputs", scores.size(), model.outputs());
  }
  return scores;
}

// By their first aliases, such as "hist", which are the same on every device. A run that only
// revises leaves the record of how the trees were grown.
void RecordUpdaters(std::span<const Component* const> updaters,
                    std::map<std::string, std::string>& recorded) {
  recorded.erase("updater");
  if (Revises(updaters[0])) return;
  std::vector<std::string> names;
  for (const Component* updater : updaters) {
    const std::vector<std::string> aliases = SplitList(updater->aliases);
    names.push_back(aliases.empty() ? updater->name : aliases[0]);
  }
  recorded["tree_method"] = names[0];
  if (names.size() > 1) recorded["updater"] = fmt::to_string(fmt::join(names, ","));
}

std::vector<Declared> DeclaredByUsed(const Recipe& recipe, const TrainingOptions& options,
                                     const Runtime& runtime) {
  std::vector<Declared> used{TrainingParameters(), DeclaredBy(*recipe.component),
                             DeclaredBy(runtime.Find(GRAFT_PREDICTOR, options.predictor))};
  for (const Component* updater : recipe.updaters) {
    used.push_back(DeclaredBy(*updater));
    if (const Component* input = InputOf(*updater, runtime)) used.push_back(DeclaredBy(*input));
  }
  for (const std::string& metric : SplitList(recipe.metrics)) {
    used.push_back(DeclaredBy(runtime.Find(GRAFT_METRIC, metric)));
  }
  return used;
}

// The data's feature weights become the parameter, so that the model records them.
Parameters WithFeatureWeights(Parameters given, std::span<const float> weights) {
  if (weights.empty()) return given;
  if (std::ranges::count(given, "feature_weights", &Parameters::value_type::first) > 0) {
    Fail("the data has feature_weights, and so have the parameters: give one of the two");
  }
  given.emplace_back("feature_weights", fmt::to_string(fmt::join(weights, ",")));
  return given;
}

Outputs FreshOutputs(const UsableRows& rows, const Component& objective, int32_t a_target,
                     int64_t num_class, Context context) {
  Outputs outputs = ChooseOutputs(rows, Labels{TableOf<GraftObjectiveTable>(objective).labels},
                                  num_class, context);
  if (a_target <= 0) return outputs;
  if (rows.info().labels.columns() > 1) {
    Fail("{} takes one column of labels, not {}", objective.name, rows.info().labels.columns());
  }
  outputs.count = a_target;
  return outputs;
}

// The model's outputs stay as they are, so the objective must give them the same meaning.
Outputs InheritedOutputs(const Model& start, const Component& objective, int32_t a_target) {
  // With one output, the links that only put outputs in order are the identity.
  const auto meaning = [&](Link link) {
    return start.outputs() == 1 && (link == Link::kSorted || link == Link::kGaps) ? Link::kIdentity
                                                                                  : link;
  };
  if (meaning(Link{TableOf<GraftObjectiveTable>(objective).link}) != meaning(start.link)) {
    Fail("objective={} cannot go on from a model of {}, whose margins mean something else",
         objective.name, start.objective);
  }
  if (a_target > 0 && a_target != start.outputs()) {
    Fail("{} has {} outputs with these parameters, but the model has {}", objective.name, a_target,
         start.outputs());
  }
  return {start.outputs(), start.classes};
}

}  // namespace

Parameters Inherit(const Parameters& given, const std::optional<Model>& start,
                   const Runtime& runtime, Registry& registry) {
  if (!start) return given;
  const auto changes = [&](std::string_view name, std::string_view from) {
    return std::ranges::any_of(
        given, [&](const auto& item) { return item.first == name && item.second != from; });
  };
  Parameters defaults{{"objective", start->objective}};
  for (const auto& [name, value] : start->parameters) {
    // Each of these two followed from a choice that has now changed.
    if (name == "eval_metric" && changes("objective", start->objective)) continue;
    if (name == "updater" && changes("tree_method", "")) continue;
    if (IsRecorded(name) && name != "objective") defaults.emplace_back(name, value);
  }
  return WithDefaults(given, defaults, DeclaredByAny(registry.Components(runtime.kind())));
}

Recipe MakeRecipe(const TrainingSet& training, const Parameters& given,
                  const std::optional<Model>& start, const Runtime& runtime, Registry& registry) {
  const MatrixInfo& info = training.whole().info();
  const std::vector<const Component*> known = registry.Components(runtime.kind());
  const Parameters inherited =
      Inherit(WithFeatureWeights(given, training.feature_weights()), start, runtime, registry);
  const auto options = ReadOptions<TrainingOptions>(inherited);
  if (options.process_type == "update" && !start)
    Fail("process_type=update needs a model to revise");

  if (start && start->rounds() > 0 && options.offset != TakesOffset(*start)) {
    Fail("the model was trained {} an offset, and must go on so{}",
         options.offset ? "without" : "with",
         options.offset
             ? " (with offset=false, base margins replace its starting score, as in XGBoost)"
             : "");
  }

  Recipe recipe;
  recipe.updaters = ChooseUpdaters(options, runtime, registry);
  recipe.component =
      &runtime.Find(GRAFT_OBJECTIVE, options.objective.empty()
                                         ? DefaultObjective(info, options.num_class, runtime)
                                         : options.objective);
  recipe.parameters = WithDefaults(inherited, Configure(*recipe.component, inherited).parameters,
                                   DeclaredByAny(known));
  recipe.objective = runtime.MakeObjective(recipe.component->name, recipe.parameters);
  const ObjectiveShape shape = recipe.objective->Describe();
  recipe.metrics = options.eval_metric.empty() && !options.disable_default_eval_metric
                       ? shape.default_metric
                       : options.eval_metric;
  recipe.used = DeclaredByUsed(recipe, options, runtime);
  CheckAllTaken(given, recipe.used, known, runtime.context());

  const auto fresh = [&] {
    return FreshOutputs(training.whole(), *recipe.component, shape.outputs, options.num_class,
                        runtime.context());
  };
  Outputs outputs = start ? InheritedOutputs(*start, *recipe.component, shape.outputs)
                          : About(training.name(), [&] {
                              return WhereThereAreRows(runtime.team(), info.rows, fresh);
                            });
  Model& model = recipe.model;
  if (start) model = Slice(*start, 0, start->rounds());  // without its notes on early stopping
  model.columns = training.columns();
  model.classes = std::move(outputs.classes);
  model.objective = recipe.component->name;
  model.link = Link{TableOf<GraftObjectiveTable>(*recipe.component).link};
  model.base_scores.resize(outputs.count);
  model.parameters = Record(recipe);
  recipe.base_scores = GivenBaseScores(options.base_score, model);
  if (start && !recipe.base_scores.empty() && recipe.base_scores != start->base_scores) {
    runtime.context().Warn("base_score has no effect, since the model keeps its starting score");
  }
  if (start) recipe.base_scores = start->base_scores;
  return recipe;
}

bool IsImplied(const std::string& objective, const MatrixInfo& info, int64_t num_class,
               const Runtime& runtime) {
  return objective == WhereThereAreRows(runtime.team(), info.rows,
                                        [&] { return SuitedObjective(info, num_class).first; }) ||
         (num_class > 1 && objective.starts_with("multi:"));
}

Parameters Record(const Recipe& recipe) {
  std::map<std::string, std::string> recorded;
  for (const Declared declared : recipe.used) {
    for (const auto& [name, value] : Resolve(declared, recipe.parameters)) {
      if (IsRecorded(name) && !value.empty()) recorded.emplace(name, value);
    }
  }
  RecordUpdaters(recipe.updaters, recorded);
  recorded["objective"] = recipe.component->name;
  if (!recipe.metrics.empty()) recorded["eval_metric"] = recipe.metrics;
  return {recorded.begin(), recorded.end()};
}

std::optional<Parameters> Retuned(const Recipe& recipe, const Parameters& changes,
                                  const Runtime& runtime, Registry& registry) {
  const std::vector<const Component*> known = registry.Components(runtime.kind());
  Parameters parameters = WithDefaults(changes, recipe.parameters, DeclaredByAny(known));
  for (const Declared declared : recipe.used) {
    const bool of_updater = std::ranges::any_of(
        recipe.updaters, [&](const Component* one) { return one->parameters == declared.data(); });
    if (!of_updater && Resolve(declared, parameters) != Resolve(declared, recipe.parameters)) {
      return std::nullopt;
    }
  }
  CheckAllTaken(changes, recipe.used, known, runtime.context());
  return parameters;
}

}  // namespace graft
