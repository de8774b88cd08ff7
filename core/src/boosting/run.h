// Takes a Trainer through a schedule: validation, early stopping and checkpoints.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "boosting/checkpoint.h"
#include "boosting/early_stopping.h"
#include "boosting/trainer.h"

namespace graft {

class Run {
 public:
  // The trainer must outlive it, and have been made from `start`.
  Run(Trainer& trainer, const std::optional<Model>& start);

  void AddValidation(const std::string& name, const Dataset& data);
  Model Train(const Schedule& schedule);
  Model Resume(const Schedule& schedule);

  // After a round that was done some other way.
  void NoteRound();
  const std::optional<Score>& best() const { return stopping_.best(); }

 private:
  // What Resume needs of the starting model, and the trainer does not keep.
  struct Start {
    std::string checkpoint;
    Parameters parameters;
  };

  std::vector<Score> Scores(const Schedule& schedule);
  void KeepIfBest();
  Model Result() const;
  Identity IdentityOf(const Schedule& schedule);
  Model Checkpoint(const Schedule& schedule);
  void RequireOfThisRun(const Own& own) const;
  void WarnOfThoseLeftOut(const Parameters& at_first) const;
  void TakeUpParameters(const Parameters& at_first, const Parameters& latest);

  Trainer& trainer_;
  std::optional<Start> start_;  // only until a round is done
  int64_t first_;
  Parameters first_parameters_;
  std::vector<std::pair<std::string, Dataset>> validation_;
  std::vector<SetIdentity> sets_;  // each worked out when first wanted
  EarlyStopping stopping_;
  Earlier at_best_;
};

}  // namespace graft
