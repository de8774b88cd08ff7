#pragma once

#include <string>

#include "graft/schedule.h"

namespace graft {

// For a caller who names both a file to resume and the model that its run went on from.
inline void RequireContinues(const Model& checkpoint, const Model& start) {
  if (checkpoint.checkpoint.empty()) {
    throw Error(
        "cannot resume: this is no checkpoint, so the run that was to continue the model has "
        "either finished or saved nothing");
  }
  const int64_t first = CourseOf(checkpoint).first;
  // The checkpoint may have been saved in that model's place.
  if (start.checkpoint == checkpoint.checkpoint || start.rounds() == first) return;
  throw Error("cannot resume another run: it began with " + std::to_string(first) +
              " rounds, but the model to continue has " + std::to_string(start.rounds()));
}

}  // namespace graft
