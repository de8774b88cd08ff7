// Runs checks of code that may crash, hang or exit, each in a child process, and prints a line for
// each. The parent must open no plugin and start no thread, since neither would survive the fork.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace graft::command {

// Fails by throwing. Else it returns what it saw.
using Probe = std::function<std::string()>;

// Thrown by a probe that cannot be made here.
struct Skipped {
  std::string reason;
};

struct Verdict {
  enum class Kind : char { kPassed, kSkipped, kFailed } kind;
  std::string text;
};

// Prints nothing.
Verdict RunIsolated(const Probe& probe);

class Report {
 public:
  // Returns false if the check failed.
  bool Check(std::string_view name, const Probe& probe);
  // Prints the totals, or throws them if any check failed.
  void Finish() const;

 private:
  int passed_ = 0;
  int skipped_ = 0;
  int failed_ = 0;
};

}  // namespace graft::command
