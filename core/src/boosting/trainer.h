// A model in training, and the one round that adds to it. graft/booster.h describes what it shares
// with Booster.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boosting/base_margins.h"
#include "boosting/checkpoint.h"
#include "boosting/recipe.h"
#include "boosting/scored_sets.h"
#include "boosting/training_margins.h"
#include "boosting/updaters.h"

namespace graft {

class Trainer {
 public:
  Trainer(const Dataset& data, const Parameters& given, const std::optional<Model>& start,
          const Host& host);

  void Boost(const Own& own);
  void Boost(View<const float> gradients, View<const float> hessians);
  bool Retune(const Parameters& changes);

  std::vector<float> Margins();
  std::vector<float> NextMargins();

  Context context() const { return context_; }
  const Team& team() const { return runtime_.team(); }
  const Model& model() const { return model_; }
  const TrainingSet& data() const { return data_; }
  ScoredSets& scored() { return scored_; }

  // Whether a parameter has the value that it would have if nobody gave it.
  bool IsDefault(const Parameters::value_type& parameter) const;
  // Those of a model's that were someone's choice, and that this run's caller has not given.
  Parameters LeftOut(const Parameters& recorded) const;
  // Whether the data and the parameters grow the model's first round again, if it has one.
  bool RegrowsFirstRound(const Own& own) const;
  // Of the training data, or of one that is followed.
  SetIdentity Identify(const std::string& name, const Dataset& data) const;

  // The rest are for process_type=update. This is the model whose rounds are revised, in turn.
  const std::optional<Model>& revised() const { return revised_; }
  std::string revisers() const;  // their names; or empty, under any other process_type
  // Takes its first rounds as they are.
  void SkipRevising(int64_t rounds);
  // The model so far, and after it any rounds that are still to be revised.
  Model WithUnrevised() const;

 private:
  std::unique_ptr<Updaters> MakeUpdaters(const Parameters& parameters) const;
  void TakeObjectiveState(const std::optional<Model>& start);
  void FindIntercepts();

  std::vector<int64_t> Dropped() const;
  // With the margins at which the next round's gradients are taken.
  Rows NextRows();
  // Turns the derivatives into trees, and brings all margins up to the model.
  void AddRound();
  std::vector<Tree> Grow();

  BaseMargins Offsets() const { return {data_.rows().info(), model_}; }
  Gradients Derivatives() const;

  Parameters given_;
  Host host_;
  Runtime runtime_;
  Context context_;
  TrainingOptions options_;
  TrainingSet data_;
  Recipe recipe_;
  Model model_;
  std::unique_ptr<Predictor> predictor_;
  std::unique_ptr<Updaters> updaters_;
  TrainingMargins training_;
  ScoredSets scored_;
  Buffer<float> derivatives_;
  bool objective_has_state_ = false;
  std::optional<Model> revised_;
  std::vector<float> intercepts_;  // with an offset, until the first round takes them
};

}  // namespace graft
