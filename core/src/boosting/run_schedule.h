// The course of a run, for one Booster or for several in step.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "boosting/early_stopping.h"
#include "fail.h"
#include "graft/schedule.h"
#include "team/agreement.h"

namespace graft {

inline void CheckSchedule(const Schedule& schedule, const Team& team) {
  if (schedule.rounds < 0) Fail("the number of rounds cannot be {}", schedule.rounds);
  team.RequireSame({{"rounds", fmt::to_string(schedule.rounds)},
                    {"early-stop", fmt::to_string(schedule.early_stop)}});
}

// On any rank.
inline bool IsStopRequested(const Schedule& schedule, const Team& team) {
  if (team.size() == 1) return schedule.stop.stop_requested();
  return std::ranges::count(team.Gather(schedule.stop.stop_requested() ? "stop" : ""), "stop") > 0;
}

// Goes from `done` rounds to `last`. `retune` is as Booster::Retune, and `round` does one and
// returns its scores.
template <class Retune, class Round>
void RunSchedule(const Schedule& schedule, const Team& team, int64_t done, int64_t last,
                 EarlyStopping& stopping, const Retune& retune, const Round& round) {
  while (done < last && !stopping.ShouldStop(done)) {
    const bool asks = schedule.before_round && !schedule.stop.stop_requested();
    const Parameters changes = asks ? schedule.before_round(done) : Parameters();
    if (IsStopRequested(schedule, team)) return;
    if (!changes.empty() && !retune(changes)) {
      std::vector<std::string> names;
      for (const auto& change : changes) names.push_back(change.first);
      Fail("cannot change {} between rounds: only how trees grow can change, as with eta",
           fmt::join(names, ", "));
    }
    const std::vector<Score> scores = round();
    stopping.Observe(++done, scores);
    if (schedule.on_round) schedule.on_round(done, scores);
  }
}

}  // namespace graft
