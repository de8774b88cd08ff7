// The model that a command works on, and the names of its parts.
#pragma once

#include <string>
#include <vector>

#include "commands.h"
#include "graft/internal/classes.h"
#include "graft/model.h"

namespace graft::command {

// The model file, cut to the --rounds.
Model LoadRounds(const Arguments& arguments);

// The columns that the options name, or else the model. Warns of those that may be misread.
Targets TargetsFor(const Model& model, const Arguments& arguments);

// Of the plain form of a model with categories.
void WarnIfTakesCodes(const Model& model);

// The columns' own, or else f0, f1 and so on.
std::vector<std::string> FeatureNames(const Model& model);
// A class, a target, a quantile as in "q0.9" or an expectile as in "e0.9"; or else a number.
std::vector<std::string> OutputNames(const Model& model);

// Whether each output's margin is for one class against another, and positive for the later.
bool IsBinary(const Model& model);
// The labels of a multiclass model, or the two of a binary one.
std::vector<std::string> ClassNames(const Model& model);

}  // namespace graft::command
