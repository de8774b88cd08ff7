// Reads data files, telling the reader what to make of each column.
#pragma once

#include <span>
#include <string>

#include "commands.h"
#include "graft/dataset.h"

namespace graft::command {

// Every column that no option names is a feature.
Dataset ReadTraining(const Arguments& arguments);

// These two read the `features` that a model has, as it has them. If they have names, any other
// column is ignored.
Dataset ReadFeatures(const Arguments& arguments, std::span<const Column> features,
                     const std::string& offset);
Dataset ReadLabelled(const Arguments& arguments, const std::string& path,
                     std::span<const Column> features, const Targets& targets);

}  // namespace graft::command
