#include "checkpoint_path.h"

#include <fmt/core.h>

#include <filesystem>
#include <optional>
#include <system_error>

#include "graft/internal/atomic_file.h"
#include "graft/internal/resuming.h"

namespace graft::command {
namespace {

namespace fs = std::filesystem;

std::string PartialOf(const std::string& model) {
  return (AtomicFile::IsSpecial(model) ? fs::path(model).filename().string() : model) + ".partial";
}

}  // namespace

void CheckCheckpointPath(const Arguments& arguments) {
  const std::string& model = arguments.model;
  if (arguments.checkpoint_every == 0) {
    if (AtomicFile::IsSpecial(model)) return;
    return AtomicFile::Probe(PartialOf(model), PartialOf(model) + ": cannot save a checkpoint");
  }
  if (AtomicFile::IsSpecial(model)) {
    throw Error(fmt::format(
        "--checkpoint-every needs a file at --model, and {} is a device or a pipe", model));
  }
  const std::string& start = arguments.resume.empty() ? arguments.start : arguments.resume;
  if (std::error_code absent; fs::equivalent(model, start, absent)) return;
  const std::optional<Course> there = UnfinishedRunIn(model);
  if (!there) return;
  const std::optional<Course> resumed = UnfinishedRunIn(arguments.resume);
  if (resumed && resumed->done >= there->done) return;
  throw Error(fmt::format(
      "--model {0} holds a run that stopped after round {1} of {2} (to go on with it, give "
      "--resume {0}; to replace it, delete it)",
      model, there->done, there->last));
}

std::string CheckpointPath(const Arguments& arguments, int64_t done) {
  if (arguments.checkpoint_every > 0) return arguments.model;
  for (int number = 1;; ++number) {
    std::string path = PartialOf(arguments.model) + (number > 1 ? std::to_string(number) : "");
    if (std::error_code absent; !fs::exists(fs::symlink_status(path, absent))) return path;
    if (const auto course = UnfinishedRunIn(path); course && course->done <= done) return path;
  }
}

}  // namespace graft::command
