// What a model remembers of its data file: the columns that are not features, and the reader's
// parameters without which a later file would be misread in silence.
#pragma once

#include <string>
#include <vector>

#include "graft/binary.h"
#include "graft/model.h"

namespace graft::command {

// An empty name means that there is no such column.
struct Targets {
  std::vector<std::string> labels;
  std::string lower;
  std::string upper;
  std::string weight;
  std::string query;
  std::string offset;
  std::string missing;
  std::string index_base;
  bool weight_optional = false;  // a file may lack that column
  bool named_classes = false;    // the labels are names, even those that look like numbers
};

// Into the Targets from a reader's parameters, and back out.
void NoteMeanings(const Parameters& parameters, Targets& targets);
Parameters Meanings(const Targets& targets);

// Puts them among a model's attributes or a binary file's notes, in place of any that are there.
void Remember(const Targets& targets, Notes& notes);

// Those that are `given`, and for the rest those that are remembered.
Targets Recall(const Notes& notes, Targets given = {});
Targets Recall(const Model& model, Targets given = {});

// Throws if a binary `file` was made with another column than one that is `wanted`.
void RequireSameColumns(const Targets& wanted, const Targets& noted, const std::string& file);
// Throws if it was made with an offset, or a reader's parameter, that is not `wanted`.
void RequireSameMeanings(const Targets& wanted, const Targets& noted, const std::string& file);

}  // namespace graft::command
