// The updaters of a run: one that grows trees, any that revise them, or the one and then the
// others.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "boosting/training_set.h"
#include "graft/buffer.h"
#include "graft/runtime.h"
#include "parameters/options.h"

namespace graft {

// Throws unless the options name updaters that can work in that order.
std::vector<const Component*> ChooseUpdaters(const TrainingOptions& options, const Runtime& runtime,
                                             Registry& registry);

bool Revises(const Component* updater);

// The DMatrix that an updater reads, or null for raw values.
const Component* InputOf(const Component& updater, const Runtime& runtime);

class Updaters {
 public:
  Updaters(std::span<const Component* const> components, const TrainingSet& data,
           const Parameters& parameters, const Runtime& runtime);

  // If not, Update leaves the margins as they were.
  bool advance_margins() const { return !revises_; }
  bool check_gradients() const { return checks_gradients_; }

  // `round` needs no data.
  std::vector<Tree> Update(Round round);

 private:
  struct Stage {
    std::shared_ptr<DMatrix> input;  // null for raw values
    std::unique_ptr<TreeUpdater> updater;
  };

  Context context_;
  Team team_;
  const TrainingSet& data_;
  std::vector<Stage> stages_;
  bool revises_;
  bool checks_gradients_;
  Buffer<float> spare_margins_;
};

}  // namespace graft
