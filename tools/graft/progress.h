// Training's progress, on standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "graft/scorer.h"

namespace graft::command {

// A terminal gets a bar. Anything else gets a line at rounds 1, 2, ... 10, 20, ... 100, 200, ...,
// which keeps a log short however long the run is and however early it stops.
class Progress {
 public:
  explicit Progress(int64_t total);

  void Advance(int64_t rounds, std::span<const Score> scores);
  // Leaves the last round on show.
  void Finish() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string Line() const;

  int64_t total_;
  bool on_terminal_;
  int64_t rounds_ = 0;
  std::vector<Score> scores_;
  Clock::time_point next_draw_;
};

}  // namespace graft::command
