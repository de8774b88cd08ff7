#include "destination.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <vector>

#include "console.h"
#include "graft/uri.h"
#include "ranks.h"

namespace graft::command {
namespace {

namespace fs = std::filesystem;

// A device or a pipe is written in place: renaming would put a plain file there.
bool IsSpecial(const fs::path& path) { return fs::exists(path) && !fs::is_regular_file(path); }

}  // namespace

void CheckDestination(std::string_view option, const std::string& path,
                      const Arguments& arguments) {
  const std::string place = fmt::format("{} {}", option, path);
  if (path == "-") throw Error(fmt::format("{}: this can be written only to a file", place));
  if (!fs::path(path).has_filename() || fs::is_directory(path)) {
    throw Error(fmt::format("{}: give the name of a file, not of a folder", place));
  }
  if (IsSpecial(path)) return;
  const fs::path folder = fs::absolute(path).parent_path() / "";
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    const std::error_code reason(errno, std::generic_category());
    throw std::system_error(reason, fmt::format("{}: cannot write in {}", place, folder.string()));
  }
  std::vector<std::string> inputs = arguments.valid;
  inputs.insert(inputs.end(), {arguments.subject, arguments.config});
  if (option != "--model") inputs.push_back(arguments.model);
  for (const std::string& input : inputs) {
    const std::string file = ParseUri(arguments.host.team.OwnPath(input)).path;
    if (std::error_code absent; fs::equivalent(path, file == "-" ? "/dev/stdin" : file, absent)) {
      throw Error(fmt::format("{}: that would replace the input file {}", place, input));
    }
  }
}

Destination::Destination(const Arguments& arguments)
    : path_(arguments.output == "-" ? "" : arguments.host.team.OwnPath(arguments.output)) {
  if (arguments.host.team.rank() > 0 && !IsOfEachRank(arguments.output))
    path_.clear();  // It is mute.
  if (!path_.empty()) CheckDestination("--output", path_, arguments);
}

Destination::~Destination() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Destination::Write(std::string_view text) {
  if (path_.empty()) return Print(text);
  if (file_ == nullptr) {
    if (!IsSpecial(path_)) {
      target_ = fs::weakly_canonical(fs::absolute(path_));  // a link stays a link
      temporary_ = target_.parent_path() /
                   fmt::format(".graft-{}-{:x}.tmp", getpid(), std::random_device()());
    }
    file_ = temporary_.empty() ? std::fopen(path_.c_str(), "we")
                               : std::fopen(temporary_.c_str(), "wxe");
    Check(file_ != nullptr);
  }
  Check(std::fwrite(text.data(), 1, text.size(), file_) == text.size());
}

void Destination::Finish() {
  if (path_.empty()) return;
  Write("");
  Check(std::fflush(file_) == 0);
  if (temporary_.empty()) return;
  std::error_code unsupported;  // by some file systems
  if (fs::exists(target_))
    fs::permissions(temporary_, fs::status(target_).permissions(), unsupported);
  Check(fsync(fileno(file_)) == 0 && std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

void Destination::Check(bool succeeded) const {
  if (succeeded) return;
  const std::error_code reason(errno, std::generic_category());
  throw std::system_error(reason, fmt::format("--output {}: cannot write the file", path_));
}

}  // namespace graft::command
