#pragma once

#include <stop_token>

#include "graft/booster.h"

namespace graft::test {

// Stops a run, and returns its checkpoint as another process would load it.
inline Model StopAfter(int64_t rounds, Booster& booster, Schedule schedule) {
  std::stop_source stop;
  Model saved;
  schedule.stop = stop.get_token();
  schedule.before_round = [&, changes = schedule.before_round](int64_t done) {
    if (done == rounds) stop.request_stop();
    return changes ? changes(done) : Parameters();
  };
  schedule.on_checkpoint = [&](const Model& model) { saved = ModelFromJson(ToJson(model)); };
  booster.Train(schedule);
  return saved;
}

inline Schedule Rounds(int64_t rounds, int64_t early_stop = 0) {
  Schedule schedule;
  schedule.rounds = rounds;
  schedule.early_stop = early_stop;
  return schedule;
}

}  // namespace graft::test
