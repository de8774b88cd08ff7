// What the command and Python share, of checkpoints and the files that hold them.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "graft/internal/atomic_file.h"
#include "graft/internal/lists.h"
#include "graft/schedule.h"
#include "graft/team.h"

namespace graft {

inline std::optional<Course> UnfinishedRunIn(const std::string& path) {
  if (AtomicFile::IsSpecial(path)) return std::nullopt;
  try {
    const Model model = LoadModel(path);
    return model.checkpoint.empty() ? std::nullopt : std::optional(CourseOf(model));
  } catch (const Error&) {
    return std::nullopt;
  }
}

inline bool Revises(const Parameters& parameters) {
  return ValueOf(parameters, "process_type") == "update";
}

// Whether a run chose its own columns and parameters, and was lent none by a model.
inline bool BeganAfresh(const Course& course, bool revises) {
  return course.first == 0 && !revises;
}

// Wraps on_round and on_checkpoint, so that after the run `stopped_at` holds the rounds done if it
// ended at a checkpoint: one that no round followed.
inline void TrackStop(Schedule& schedule, std::optional<int64_t>& stopped_at) {
  schedule.on_round = [&, tell = schedule.on_round](int64_t done, std::span<const Score> scores) {
    stopped_at.reset();
    tell(done, scores);
  };
  schedule.on_checkpoint = [&, save = schedule.on_checkpoint](Model checkpoint) {
    stopped_at = CourseOf(checkpoint).done;
    save(std::move(checkpoint));
  };
}

// Rank 0 alone saves checkpoints, and the others may have disks of their own.
inline Model LoadOnRankZero(const Team& team, const std::string& path) {
  if (team.size() == 1) return LoadModel(path);
  return ModelFromJson(team.Gather(team.rank() == 0 ? ToUbjson(LoadModel(path)) : "")[0]);
}

// For a caller who names both a file to resume and the model that its run went on from.
inline void RequireContinues(const Model& checkpoint, const Model& start,
                             const Parameters& parameters) {
  if (checkpoint.checkpoint.empty()) {
    throw Error(
        "cannot resume: this is no checkpoint, so the run that was to continue the model has "
        "either finished or saved nothing");
  }
  // The checkpoint may have been saved in that model's place.
  if (start.checkpoint == checkpoint.checkpoint) return;
  const Course course = CourseOf(checkpoint);
  // A run that revises holds all the model's rounds, and has not yet touched those after its own.
  const bool revises = Revises(parameters) || course.done < checkpoint.rounds();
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
