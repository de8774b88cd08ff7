// The columns of a data file that are not features, and how a model remembers them.
#pragma once

#include <string>
#include <vector>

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
  bool weight_optional = false;  // a file may lack that column
  bool named_classes = false;    // the labels are names, even those that look like numbers
};

// Notes the names among the model's attributes, in place of any that are there.
void Remember(const Targets& targets, Model& model);

// Those that are `given`, and for the rest those of the model's training.
Targets Recall(const Model& model, Targets given = {});

}  // namespace graft::command
