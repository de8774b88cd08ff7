// The course of a run, for one Booster or for several in step.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "boosting/early_stopping.h"
#include "graft/detail/fail.h"
#include "graft/internal/agreement.h"
#include "graft/schedule.h"

namespace graft {

inline void CheckSchedule(const Schedule& schedule, const Team& team) {
  if (schedule.rounds < 0) Fail("the number of rounds cannot be {}", schedule.rounds);
  if (schedule.checkpoint_every < 0 || (schedule.checkpoint_every > 0 && !schedule.on_checkpoint)) {
    Fail("checkpoints every {} rounds: give a positive count, and on_checkpoint",
         schedule.checkpoint_every);
  }
  if (schedule.checkpoint_at_end && !schedule.on_checkpoint) {
    Fail("a checkpoint at the end needs on_checkpoint");
  }
  RequireSameOnAll(team,
                   {{"checkpoint-every",
                     schedule.on_checkpoint ? fmt::to_string(schedule.checkpoint_every) : "none"},
                    {"checkpoint_at_end", fmt::to_string(schedule.checkpoint_at_end)},
                    {"rounds", fmt::to_string(schedule.rounds)},
                    {"early-stop", fmt::to_string(schedule.early_stop)}});
}

// On any rank.
inline bool IsStopRequested(const Schedule& schedule, const Team& team) {
  if (team.size() == 1) return schedule.stop.stop_requested();
  return std::ranges::count(team.Gather(schedule.stop.stop_requested() ? "stop" : ""), "stop") > 0;
}

// What a schedule drives.
struct Steps {
  std::function<bool(const Parameters&)> retune;  // as Booster::Retune
  std::function<std::vector<Score>()> round;      // does one, and returns its scores
  std::function<Model()> checkpoint = {};
};

// Goes from `first` rounds to `last`.
inline void RunSchedule(const Schedule& schedule, const Team& team, int64_t first, int64_t last,
                        EarlyStopping& stopping, const Steps& steps) {
  int64_t done = first;
  while (done < last && !stopping.ShouldStop(done)) {
    const bool asks = schedule.before_round && !schedule.stop.stop_requested();
    const Parameters changes = asks ? schedule.before_round(done) : Parameters();
    const bool stops = IsStopRequested(schedule, team);
    const bool due =
        schedule.checkpoint_every > 0 && done > first && done % schedule.checkpoint_every == 0;
    if (schedule.on_checkpoint && (stops || due)) schedule.on_checkpoint(steps.checkpoint());
    if (stops) return;
    if (!changes.empty() && !steps.retune(changes)) {
      std::vector<std::string> names;
      for (const auto& change : changes) names.push_back(change.first);
      Fail("cannot change {} between rounds: only how trees grow can change, as with eta",
           fmt::join(names, ", "));
    }
    const std::vector<Score> scores = steps.round();
    stopping.Observe(++done, scores);
    if (schedule.on_round) schedule.on_round(done, scores);
  }
  if (schedule.checkpoint_at_end && done > first) schedule.on_checkpoint(steps.checkpoint());
}

}  // namespace graft
