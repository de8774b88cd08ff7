#include "boosting/evaluation.h"

#include <cmath>
#include <utility>

#include "data/align.h"
#include "data/staged_matrix.h"
#include "data/weightless.h"
#include "fail.h"
#include "model/weighted_trees.h"
#include "parameters/names.h"

namespace graft {

std::unique_ptr<DMatrix> FeaturesFor(const Model& model, std::shared_ptr<DMatrix> data,
                                     const PredictionOptions& options, Context context) {
  const Unseen unseen = options.unseen_category == "error" ? Unseen::kError : Unseen::kMissing;
  return std::make_unique<StagedMatrix>(Align(std::move(data), model.columns, unseen, context),
                                        context, options.absent == "zero");
}

void RequireLabelledRows(const MatrixInfo& info) {
  if (info.rows == 0) Fail("the data has no rows");
  if (info.labels.empty()) Fail("the data has no labels");
}

ValidationSet ValidationSet::Make(std::string name, const Dataset& data, const Model& model,
                                  const PredictionOptions& options, Predictor& predictor,
                                  Context context) {
  return About(WithoutWeightlessName(data), [&] {
    RequireLabelledRows(data.Info());
    auto features =
        FeaturesFor(model, WithoutWeightlessRows(data.matrix(), context), options, context);
    LabelledRows rows(features->Info(), model, context);
    rows.Start(features->Info(), model, predictor);
    predictor.Load({WeightedTrees(model), model.base_scores, model.link});
    rows.Advance(*features, predictor);
    return ValidationSet{std::move(name), std::move(features), std::move(rows)};
  });
}

Metrics::Metrics(const Runtime& runtime, std::string_view names, const Parameters& parameters)
    : context_(runtime.context()) {
  for (const std::string& name : SplitList(names)) {
    components_.push_back(&runtime.Find(GRAFT_METRIC, name));
    metrics_.push_back(runtime.MakeMetric(name, parameters));
  }
}

void Metrics::Evaluate(const std::string& data, const LabelledRows& rows,
                       std::vector<Score>& scores) {
  for (size_t i = 0; i < metrics_.size(); ++i) {
    const std::string metric = components_[i]->name;
    const double value = About(metric, [&] { return metrics_[i]->Evaluate(rows.rows()); });
    scores.push_back({data, metric, value});
    if (!std::isnan(value)) continue;
    const auto [warning, is_new] = warnings_.insert(
        fmt::format("{} is undefined on the set \"{}\", which may lack a class", metric, data));
    if (is_new) context_.Warn(*warning);
  }
}

}  // namespace graft
