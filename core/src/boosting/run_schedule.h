// The course of a run, for one Booster or for several in step.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

#include "boosting/early_stopping.h"
#include "fail.h"
#include "graft/schedule.h"

namespace graft {

inline void CheckRounds(const Schedule& schedule) {
  if (schedule.rounds < 0) Fail("the number of rounds cannot be {}", schedule.rounds);
}

// Goes from `done` rounds to `last`. `retune` is as Booster::Retune, and `round` does one and
// returns its scores.
template <class Retune, class Round>
void RunSchedule(const Schedule& schedule, int64_t done, int64_t last, EarlyStopping& stopping,
                 const Retune& retune, const Round& round) {
  while (done < last && !schedule.stop.stop_requested() && !stopping.ShouldStop(done)) {
    const Parameters changes = schedule.before_round ? schedule.before_round(done) : Parameters();
    if (schedule.stop.stop_requested()) return;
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
