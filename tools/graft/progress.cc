#include "progress.h"

#include <fmt/core.h>

#include "console.h"

namespace graft::command {
namespace {

constexpr int64_t kBarWidth = 20;
constexpr std::chrono::milliseconds kDrawInterval(100);

bool HasOneSignificantDigit(int64_t number) {
  while (number >= 10 && number % 10 == 0) number /= 10;
  return number < 10;
}

}  // namespace

Progress::Progress(int64_t total) : total_(total), on_terminal_(OnTerminal()) {}

void Progress::Advance(int64_t rounds, std::span<const Score> scores) {
  rounds_ = rounds;
  scores_.assign(scores.begin(), scores.end());
  if (!on_terminal_) {
    if (HasOneSignificantDigit(rounds_)) Say("", Line());
  } else if (const Clock::time_point now = Clock::now(); now >= next_draw_) {
    ShowStatus(Line());
    next_draw_ = now + kDrawInterval;
  }
}

void Progress::Finish() const {
  if (rounds_ > 0 && (on_terminal_ || !HasOneSignificantDigit(rounds_))) Say("", Line());
}

std::string Progress::Line() const {
  std::string line = "round";
  if (on_terminal_) {
    line = fmt::format("[{:{}}]", std::string(kBarWidth * rounds_ / total_, '='), kBarWidth);
  }
  line += fmt::format(" {}/{}", rounds_, total_);
  for (const Score& score : scores_) {
    line += fmt::format("  {}-{} {:.6g}", score.data, score.metric, score.value);
  }
  return line;
}

}  // namespace graft::command
