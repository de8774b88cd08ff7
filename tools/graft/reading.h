// Reads data files, telling the reader what to make of each column.
#pragma once

#include <span>
#include <string>

#include "commands.h"
#include "graft/dataset.h"

namespace graft::command {

// The columns that are not features. An empty name means that there is none.
struct Targets {
  std::string label;
  std::string weight;
  bool weight_optional = false;
  bool named_classes = false;  // the labels are names, even those that look like numbers
};

// Every column but the label and the weight is a feature.
Dataset ReadTraining(const Arguments& arguments);

// These two read the `features` that a model has, as it has them. If they have names, any other
// column is ignored.
Dataset ReadFeatures(const Arguments& arguments, std::span<const Column> features);
Dataset ReadLabelled(const Arguments& arguments, const std::string& path,
                     std::span<const Column> features, const Targets& targets);

}  // namespace graft::command
