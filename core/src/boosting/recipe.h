// Settles, before any work, what a training run will use.
#pragma once

#include <string>
#include <vector>

#include "graft/model.h"
#include "graft/runtime.h"
#include "parameters/options.h"

namespace graft {

struct Recipe {
  const Component* objective = nullptr;
  const Component* updater = nullptr;
  const Component* input = nullptr;  // the DMatrix that the updater reads; null for raw values
  std::string metrics;               // separated by commas
  std::vector<float> base_scores;    // one an output if the user gave any, else none
  Model model;                       // with no trees, and zeros for base scores
};

// Chooses the components and the outputs, and checks that every parameter has a taker.
Recipe MakeRecipe(const MatrixInfo& training, const std::string& training_name,
                  const Parameters& given, const TrainingOptions& options, const Runtime& runtime,
                  Registry& registry);

}  // namespace graft
