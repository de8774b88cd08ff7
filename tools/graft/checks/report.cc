#include "checks/report.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <exception>

#include "console.h"
#include "graft/base.h"

namespace graft::command {
namespace {

using Kind = Verdict::Kind;

constexpr unsigned kSecondsAllowed = 120;

Verdict Judge(const Probe& probe) {
  try {
    return {Kind::kPassed, probe()};
  } catch (const Skipped& skipped) {
    return {Kind::kSkipped, skipped.reason};
  } catch (const std::exception& error) {
    return {Kind::kFailed, error.what()};
  }
}

[[noreturn]] void BeChild(const Probe& probe, int pipe) {
  alarm(kSecondsAllowed);
  const Verdict verdict = Judge(probe);
  const std::string message = static_cast<char>(verdict.kind) + verdict.text;
  _exit(write(pipe, message.data(), message.size()) == std::ssize(message) ? 0 : 1);
}

std::string ReadAll(int pipe) {
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(pipe, block.data(), block.size())) > 0;) {
    text.append(block.data(), size);
  }
  return text;
}

}  // namespace

Verdict RunIsolated(const Probe& probe) {
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0) throw fmt::system_error(errno, "cannot start a child process");
  if (child == 0) BeChild(probe, ends[1]);
  close(ends[1]);
  const std::string message = ReadAll(ends[0]);
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);

  if (WIFSIGNALED(status)) {
    const int signal = WTERMSIG(status);
    return {Kind::kFailed,
            signal == SIGALRM
                ? fmt::format("it hung: there was no result in {} s", kSecondsAllowed)
                : fmt::format("it crashed: {} (signal {})", strsignal(signal), signal)};
  }
  if (message.empty())
    return {Kind::kFailed, fmt::format("it ended the process, with exit({})", WEXITSTATUS(status))};
  return {Kind{message[0]}, message.substr(1)};
}

bool Report::Check(std::string_view name, const Probe& probe) {
  const auto [kind, text] = RunIsolated(probe);
  ++(kind == Kind::kPassed ? passed_ : kind == Kind::kSkipped ? skipped_ : failed_);
  const char* word = kind == Kind::kPassed ? "ok" : kind == Kind::kSkipped ? "skipped" : "FAILED";
  Print(fmt::format("  {:8} {:18} {}\n", word, name, text));
  return kind != Kind::kFailed;
}

void Report::Finish() const {
  if (failed_ > 0) throw Error(fmt::format("{} of {} checks failed", failed_, passed_ + failed_));
  Print(fmt::format("{} checks passed{}.\n", passed_,
                    skipped_ > 0 ? fmt::format(", and {} could not be made", skipped_) : ""));
}

}  // namespace graft::command
