// The boosting loop.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "graft/dataset.h"
#include "graft/host.h"
#include "graft/model.h"
#include "graft/parameters.h"
#include "graft/scorer.h"

namespace graft {

struct Schedule {
  int64_t rounds = 100;  // in all
  // If positive, stop after this many rounds with no better score, by the last metric on the last
  // validation set, and end the model at the best round.
  int64_t early_stop = 0;
  bool score_training = false;  // also score the training rows, as "train"
  // Called after each round, with the number done.
  std::function<void(int64_t rounds, std::span<const Score>)> on_round = {};
  // Once a stop is requested, from any thread, Train ends the round in hand and returns the model.
  std::stop_token stop = {};
};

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
  ~Booster();

  void AddValidation(const std::string& name, const Dataset& data);

  // With no rounds left to do, it returns the model so far.
  Model Train(const Schedule& schedule);

  // One round from the caller's derivatives, taken at NextMargins() and with any weights applied.
  // They are training rows x outputs, on the host or the device. Returns the validation scores.
  std::vector<Score> Boost(View<const float> gradients, View<const float> hessians);

  // After all rounds so far: training rows x outputs, row by row. A row of weight zero has NaN.
  std::vector<float> Margins() const;
  // The same, without any trees that the next round drops.
  std::vector<float> NextMargins() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace graft
