#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "graft/schedule.h"

namespace graft {

// Follows one score. A tie is no improvement, and an undefined score is never the best.
class EarlyStopping {
 public:
  // Starts afresh if the schedule watches another score than the last did.
  void Follow(const Schedule& schedule);
  void Forget() { *this = {}; }

  // Takes up the best of an earlier run.
  void Recall(int64_t rounds, const Score& score) {
    best_rounds_ = rounds;
    best_ = score;
  }

  // Throws if it must stop early, and the watched score is not among these.
  void Observe(int64_t rounds, std::span<const Score> scores);

  // How many rounds the best model has, or 0 while no score has been defined.
  int64_t best_rounds() const { return best_rounds_; }
  const std::optional<Score>& best() const { return best_; }

  bool ShouldStop(int64_t rounds) const {
    return patience_ > 0 && best_ && rounds - best_rounds_ >= patience_;
  }
  // Whether the result ends at best_rounds().
  bool Cuts() const { return patience_ > 0 && best_; }

 private:
  Watch watch_;
  int64_t patience_ = 0;
  std::optional<Score> best_;
  int64_t best_rounds_ = 0;
};

}  // namespace graft
