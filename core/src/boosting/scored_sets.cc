#include "boosting/scored_sets.h"

#include <utility>

#include "graft/page_view.h"
#include "model/weighted_trees.h"
#include "team/all_rows.h"

namespace graft {

ScoredSets::ScoredSets(Dataset training, TrainingMargins& margins, const Model& model,
                       Metrics metrics, const PredictionOptions& options, Predictor& predictor,
                       Context context, Host host)
    : training_(std::move(training)),
      margins_(margins),
      model_(model),
      metrics_(std::move(metrics)),
      options_(options),
      predictor_(predictor),
      context_(context),
      host_(std::move(host)) {}

bool ScoredSets::Follows(const Dataset& data) const {
  return data.Is(training_) || others_.contains(DatasetAccess::StateOf(data));
}

void ScoredSets::Add(int64_t first) {
  DropAbandoned();
  if (others_.empty()) return;
  context_.Timed("validation", [&] {
    predictor_.Load({std::span(model_.trees).subspan(first), model_.base_scores, model_.link});
    for (auto& [key, set] : others_) set.rows.Advance(set.features, predictor_);
  });
}

void ScoredSets::Restart() {
  DropAbandoned();
  if (others_.empty()) return;
  context_.Timed("validation", [&] {
    for (auto& [key, set] : others_) set.rows.Restart(model_, predictor_);
    predictor_.Load({WeightedTrees(model_), model_.base_scores, model_.link});
    for (auto& [key, set] : others_) set.rows.Advance(set.features, predictor_);
  });
}

void ScoredSets::Evaluate(const std::string& name, const Dataset& data, const Own& own,
                          std::vector<Score>& scores) {
  if (has_metrics()) {
    context_.Timed("metrics", [&] { metrics_.Evaluate(name, RowsOf(data), scores); });
  }
  if (!own.metric) return;
  Follow(data);
  std::vector<float> values = Predict(data, own.objective ? Output::kMargin : Output::kPrediction);
  Dataset scored = data;
  if (context_.ranks() > 1) scored = Dataset(FieldsOfAllRows(data.Info(), context_), data.name());
  if (context_.shares_rows()) values = Concatenated(context_, std::move(values));
  const int64_t rows = scored.Info().rows;
  for (Score& score : own.metric(scored, {values.data(), rows, std::ssize(values) / rows})) {
    score.data = name;
    scores.push_back(std::move(score));
  }
}

std::vector<float> ScoredSets::Predict(const Dataset& data, Output output) {
  const int64_t count = data.Info().rows;
  if (Follows(data) && (output == Output::kMargin || output == Output::kPrediction)) {
    const LabelledRows& rows = RowsOf(data);
    if (rows.margins().rows() == count) {  // Rows of weight zero have none.
      return output == Output::kMargin ? rows.Margins(count, kMissing)
                                       : rows.Predictions(count, model_, predictor_);
    }
  }
  const Scorer scorer(model_, {{"device", options_.device}, {"predictor", options_.predictor}},
                      host_);
  return scorer.Predict(data, output);
}

LabelledRows& ScoredSets::RowsOf(const Dataset& data) {
  if (data.Is(training_)) return margins_.Without({});
  const Key key = DatasetAccess::StateOf(data);
  if (!others_.contains(key)) {
    DropAbandoned();
    others_.emplace(key, ValidationSet::Make(data, model_, options_, predictor_, context_));
  }
  return others_.at(key).rows;
}

void ScoredSets::DropAbandoned() {
  std::erase_if(others_, [](const auto& item) { return item.first.expired(); });
}

}  // namespace graft
