#include "boosting/recipe.h"

#include <cmath>
#include <map>

#include "boosting/classes.h"
#include "fail.h"
#include "parameters/names.h"
#include "runtime/instance.h"

namespace graft {
namespace {

std::string DefaultObjective(const RowInfo& rows, int64_t num_class, Context context) {
  const size_t classes = rows.classes.size();
  std::string name = "reg:squarederror";
  std::string reason = "the labels are numbers";
  if (classes > 0) {
    name = classes > 2 || num_class > 1 ? "multi:softprob" : "binary:logistic";
    reason = fmt::format("the labels are {} different strings", classes);
  }
  context.Info(fmt::format("using objective={}, as {}", name, reason));
  return name;
}

std::vector<float> GivenBaseScores(std::string text, const Model& model) {
  std::erase_if(text, [](char letter) { return letter == '[' || letter == ']'; });
  std::vector<float> scores;
  for (const std::string& item : SplitList(text)) {
    const float score = scores.emplace_back(ParseReal("base_score", item));
    if (!std::isfinite(score)) Fail("base_score={}: that is too large for a float", item);
    if (model.link == Link::kLogistic && (score <= 0 || score >= 1)) {
      Fail("base_score={}: under {} it is a probability, above 0 and below 1", item,
           model.objective);
    }
  }
  if (scores.size() == 1) scores.resize(model.outputs(), float{scores[0]});
  if (!scores.empty() && std::ssize(scores) != model.outputs()) {
    Fail("base_score has {} values, but the model has {} outputs", scores.size(), model.outputs());
  }
  return scores;
}

// Sorted by name. What was left to a default is recorded as it was settled.
Parameters Record(const Recipe& recipe, std::span<const Declared> used, const Parameters& given) {
  std::map<std::string, std::string> recorded;
  for (const Declared declared : used) {
    for (const auto& [name, value] : Resolve(declared, given)) {
      if (IsRecorded(name) && !value.empty()) recorded.emplace(name, value);
    }
  }
  recorded["objective"] = recipe.objective->name;
  recorded["eval_metric"] = recipe.metrics;
  return {recorded.begin(), recorded.end()};
}

}  // namespace

Recipe MakeRecipe(const MatrixInfo& training, const std::string& training_name,
                  const Parameters& given, const TrainingOptions& options, const Runtime& runtime,
                  Registry& registry) {
  Recipe recipe;
  recipe.objective = &runtime.Find(
      GRAFT_OBJECTIVE, options.objective.empty()
                           ? DefaultObjective(training, options.num_class, runtime.context())
                           : options.objective);
  recipe.updater =
      &runtime.Find(GRAFT_UPDATER, options.updater.empty() ? options.tree_method : options.updater);
  const std::string_view input = TableOf<GraftUpdaterTable>(*recipe.updater).input;
  if (!input.empty()) recipe.input = &runtime.Find(GRAFT_MATRIX, input);
  const auto objective = TableOf<GraftObjectiveTable>(*recipe.objective);
  recipe.metrics = options.eval_metric.empty() ? objective.default_metric : options.eval_metric;

  std::vector<Declared> used{TrainingParameters(), DeclaredBy(*recipe.objective),
                             DeclaredBy(*recipe.updater),
                             DeclaredBy(runtime.Find(GRAFT_PREDICTOR, options.predictor))};
  if (recipe.input != nullptr) used.push_back(DeclaredBy(*recipe.input));
  for (const std::string& metric : SplitList(recipe.metrics)) {
    used.push_back(DeclaredBy(runtime.Find(GRAFT_METRIC, metric)));
  }
  CheckAllTaken(given, used, registry.Components(runtime.kind()), runtime.context());

  Outputs outputs = About(training_name, [&] {
    return ChooseOutputs(training, Labels{objective.labels}, options.num_class);
  });
  Model& model = recipe.model;
  model.columns = training.columns;
  model.classes = std::move(outputs.classes);
  model.objective = recipe.objective->name;
  model.link = Link{objective.link};
  model.base_scores.resize(outputs.count);
  model.parameters = Record(recipe, used, given);
  recipe.base_scores = GivenBaseScores(options.base_score, model);
  return recipe;
}

}  // namespace graft
