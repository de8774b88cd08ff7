// How a run goes: its rounds, when it stops, and what the caller does in each.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "graft/dataset.h"
#include "graft/model.h"
#include "graft/parameters.h"
#include "graft/scorer.h"

namespace graft {

// The caller's own loss and metrics. The views are of host memory, with a line for each of the
// data's rows, in its order.
struct Own {
  // Replaces the objective's derivatives, but not its link or its starting score. It applies any
  // weights itself. All three are rows x outputs.
  std::function<void(const Dataset& data, View<const float> margins, View<float> gradients,
                     View<float> hessians)>
      objective = {};
  // Its scores follow those of eval_metric, and need no `data`. It is given margins if there is an
  // `objective` here, and else predictions. In a team, it is given the rows of all ranks, with
  // their labels and other fields but no features.
  std::function<std::vector<Score>(const Dataset& data, View<const float> values)> metric = {};
};

// The score that early stopping follows: the last that has these names, where any are given.
struct Watch {
  std::string data = {};
  std::string metric = {};
  std::optional<bool> higher_is_better = {};  // by default, as the score says
  double least_gain = 0;                      // a score must beat the best by more than this

  bool operator==(const Watch&) const = default;
};

struct Schedule {
  int64_t rounds = 100;  // in all
  // If positive, stop after this many rounds with no better score, and end the model at the best.
  int64_t early_stop = 0;
  Watch watch = {};
  bool score_training = false;  // also score the training rows, first, as "train"
  Own own = {};
  // These two are told the number of rounds done. The first gives changes for Booster::Retune.
  std::function<Parameters(int64_t rounds)> before_round = {};
  std::function<void(int64_t rounds, std::span<const Score>)> on_round = {};
  // Once a stop is requested, from any thread, the run ends with the round in hand.
  std::stop_token stop = {};
  // Is given a checkpoint when a stop leaves the run unfinished, and after every so many rounds but
  // the last. That is a model with every round so far, from which Booster::Resume goes on.
  std::function<void(Model checkpoint)> on_checkpoint = {};
  int64_t checkpoint_every = 0;
  bool checkpoint_at_end = false;  // after the last too, so that resuming has nothing left to do
};

// How far a run has come, in a model's rounds.
struct Course {
  int64_t first = 0;  // those of the model that it went on from, if it did
  int64_t done = 0;
  int64_t last = 0;  // its Schedule::rounds
};

// Any model but a checkpoint is taken for a whole run.
GRAFT_API Course CourseOf(const Model& model);

}  // namespace graft
