#pragma once

#include <algorithm>
#include <span>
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
  // The checkpoint may have been saved in that model's place.
  if (start.checkpoint == checkpoint.checkpoint) return;
  const Course course = CourseOf(checkpoint);
  // A run that revises holds all the model's rounds, and has not yet touched those after its own.
  const bool revises = course.done < checkpoint.rounds();
  const int64_t rounds = revises ? checkpoint.rounds() : course.first;
  if (start.rounds() != rounds) {
    throw Error("cannot resume another run: it began with " + std::to_string(rounds) +
                " rounds, but the model to continue has " + std::to_string(start.rounds()));
  }
  const auto untouched = [&](const Model& model) {
    return std::span(model.trees)
        .first(model.round_offsets[rounds])
        .subspan(revises ? model.round_offsets[course.done] : 0);
  };
  const auto alike = [](const Tree& a, const Tree& b) {
    return a.left == b.left && a.cover == b.cover;  // whatever weights the leaves have since taken
  };
  if (!std::ranges::equal(untouched(start), untouched(checkpoint), alike)) {
    throw Error(
        "cannot resume another run: it began with other trees than the model to continue has");
  }
}

}  // namespace graft
