// The sets that a growing model is scored on, with margins that follow it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "boosting/evaluation.h"
#include "boosting/training_margins.h"
#include "data/dataset_state.h"
#include "graft/schedule.h"

namespace graft {

// Any of its calls may replace the predictor's forest.
class ScoredSets {
 public:
  // What it is given by reference must outlive it. `training` is the data of `margins`.
  ScoredSets(Dataset training, TrainingMargins& margins, const Model& model, Metrics metrics,
             const PredictionOptions& options, Predictor& predictor, Context context, Host host);

  const Dataset& training() const { return training_; }
  bool has_metrics() const { return !metrics_.empty(); }

  // Until the caller lets go of the data.
  void Follow(const Dataset& data) { RowsOf(data); }
  bool Follows(const Dataset& data) const;

  // After a round that only added the trees from `first` on; and after any other.
  void Add(int64_t first);
  void Restart();

  // Follows the data, and appends its scores.
  void Evaluate(const std::string& name, const Dataset& data, const Own& own,
                std::vector<Score>& scores);
  std::vector<float> Predict(const Dataset& data, Output output);

  // Of a set other than the training one, which it follows.
  const Features& FeaturesOf(const Dataset& data) const {
    return others_.at(DatasetAccess::StateOf(data)).features;
  }

 private:
  using Key = std::weak_ptr<DatasetAccess::State>;

  LabelledRows& RowsOf(const Dataset& data);
  void DropAbandoned();

  Dataset training_;
  TrainingMargins& margins_;
  const Model& model_;
  Metrics metrics_;
  const PredictionOptions& options_;
  Predictor& predictor_;
  Context context_;
  Host host_;
  std::map<Key, ValidationSet, std::owner_less<>> others_;
};

}  // namespace graft
