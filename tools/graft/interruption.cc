#include "interruption.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace graft::command {
namespace {

std::atomic<int> noted = 0;
std::atomic<int64_t> noted_at = 0;

int64_t Milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

void EndBy(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// A launcher may send one signal twice: to the process, and to its group.
void Note(int number) {
  int64_t first = 0;
  if (noted_at.compare_exchange_strong(first, Milliseconds())) {
    noted = number;
  } else if (Milliseconds() - first > 1000) {
    EndBy(number);
  }
}

}  // namespace

void DeferSignals() {
  struct sigaction action{};
  action.sa_handler = Note;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

bool IsInterrupted() { return noted != 0; }

void ActOnSignal() {
  if (IsInterrupted()) EndBy(noted);
}

}  // namespace graft::command
