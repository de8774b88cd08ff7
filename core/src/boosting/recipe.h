// Settles, before any work, what a training run will use.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boosting/training_set.h"
#include "graft/model.h"
#include "graft/runtime.h"
#include "parameters/options.h"

namespace graft {

// The given parameters, and for those that they leave out, a model's that training goes on from.
Parameters Inherit(const Parameters& given, const std::optional<Model>& start,
                   const Runtime& runtime, Registry& registry);

struct Recipe {
  const Component* component = nullptr;  // the objective's
  std::unique_ptr<Objective> objective;
  std::vector<const Component*> updaters;
  std::vector<Declared> used;      // the parameters of the core, and of each component in use
  std::string metrics;             // separated by commas
  Parameters parameters;           // for every component
  std::vector<float> base_scores;  // one an output; none if they are to be fitted
  Model model;  // the one to go on from; or with no trees, and zeros for base scores
};

// Chooses the components and the outputs, and checks that each given parameter has a taker.
Recipe MakeRecipe(const TrainingSet& training, const Parameters& given,
                  const std::optional<Model>& start, const Runtime& runtime, Registry& registry);

// Whether a run that named no objective might have this one. With `num_class`, a host may have
// chosen any `multi:` objective.
bool IsImplied(const std::string& objective, const MatrixInfo& info, int64_t num_class,
               const Runtime& runtime);

// The parameters that a model keeps, by name. What was left to a default is as it was settled.
Parameters Record(const Recipe& recipe);

// Its parameters with these changes; or nothing, if they would change more than its updaters.
std::optional<Parameters> Retuned(const Recipe& recipe, const Parameters& changes,
                                  const Runtime& runtime, Registry& registry);

}  // namespace graft
