// What a checkpoint holds beside its trees: Model::checkpoint. docs/reference/formats.md specifies
// it, and every later release must read what this one writes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "graft/schedule.h"

namespace graft {

// What later rounds change of a model, and early stopping must put back.
struct Earlier {
  std::vector<float> tree_weights;
  std::vector<double> objective_state;
};

struct SetIdentity {
  std::string name;
  int64_t rows = 0;
  Parameters digests = {};  // by field
};

// All that must be the same when a run is resumed, but for its parameters.
struct Identity {
  Parameters settings;
  std::vector<SetIdentity> sets;  // the training data, and then each validation set
};

struct RunNote {
  Course course;
  Parameters parameters;  // as the run began, before any Retune
  Identity identity = {};
  std::optional<Score> best = {};  // of early stopping, like the next two
  int64_t best_rounds = 0;
  Earlier at_best = {};
};

std::string ToText(const RunNote& note);
// Checks it against the rounds of the model that it came with.
RunNote ReadRunNote(const std::string& text, const Model& model);

// Each throws with what differs.
void RequireSameSettings(const Parameters& noted, const Parameters& now);
void RequireSameIdentity(const Identity& noted, const Identity& now);

}  // namespace graft
