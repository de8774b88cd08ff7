// The boosting loop.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graft/dataset.h"
#include "graft/host.h"
#include "graft/model.h"
#include "graft/parameters.h"
#include "graft/schedule.h"
#include "graft/scorer.h"

namespace graft {

// 1. The constructor checks the parameters, bins the data and finds the starting score. The Booster
//    keeps its Datasets.
// 2. AddValidation adds sets to score after each round.
// 3. Train runs the rounds, or Boost does one. A later call goes on from where the last stopped.
class GRAFT_API Booster {
 public:
  Booster(const Dataset& training, const Parameters& parameters, const Host& host = {});
  // Goes on from a model, with its parameters for those that are left out. Under
  // process_type=update, each round instead revises the next of the model's, while they last.
  Booster(const Dataset& training, const Parameters& parameters, Model start,
          const Host& host = {});
  Booster(Booster&&) noexcept;
  Booster& operator=(Booster&&) noexcept;
  ~Booster();

  void AddValidation(const std::string& name, const Dataset& data);

  // With no rounds left to do, it returns the model so far.
  Model Train(const Schedule& schedule);
  // In place of the first Train, where the Booster goes on from a checkpoint. The result is the
  // uninterrupted run's, on any device and ranks. Throws, with what differs, unless the data, the
  // parameters, the validation sets and early stopping are that run's.
  Model Resume(const Schedule& schedule);
  // The watched score at its best in Train, if it has had a value.
  std::optional<Score> best_score() const;

  void Boost(const Own& own = {});
  // One round from the caller's derivatives, taken at NextMargins() and with any weights applied.
  // They are training rows x outputs, on the host or the device.
  void Boost(View<const float> gradients, View<const float> hessians);

  // Changes how later trees grow, as with eta or max_depth. If anything but an updater takes one of
  // these parameters, it changes none and returns false: that needs a new Booster.
  bool Retune(const Parameters& changes);

  // With all rounds so far.
  const Model& model() const;

  // From its first scoring on, and for as long as the caller keeps it, a set's margins follow the
  // model. So scoring it again, or predicting it, walks no trees.
  std::vector<Score> Evaluate(const std::string& name, const Dataset& data, const Own& own = {});
  bool Follows(const Dataset& data) const;
  // As Scorer::Predict, for any data.
  std::vector<float> Predict(const Dataset& data, Output output = Output::kPrediction) const;

  // After all rounds so far: training rows x outputs, row by row. A row of weight zero has NaN.
  std::vector<float> Margins() const;
  // The same, without any trees that the next round drops, and with 0 in a row of weight zero.
  std::vector<float> NextMargins() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace graft
