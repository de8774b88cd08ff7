#include "destination.h"

#include <fmt/core.h>

#include <filesystem>
#include <system_error>
#include <vector>

#include "console.h"
#include "graft/internal/uri.h"
#include "ranks.h"

namespace graft::command {

namespace fs = std::filesystem;

void CheckDestination(std::string_view option, const std::string& path,
                      const Arguments& arguments) {
  const std::string place = fmt::format("{} {}", option, path);
  if (path == "-") throw Error(fmt::format("{}: this can be written only to a file", place));
  if (std::error_code absent; !fs::path(path).has_filename() || fs::is_directory(path, absent)) {
    throw Error(fmt::format("{}: give the name of a file, not of a folder", place));
  }
  const fs::path folder = fs::absolute(path).parent_path() / "";
  AtomicFile::Probe(path, fmt::format("{}: cannot write in {}", place, folder.string()));
  if (AtomicFile::IsSpecial(path)) return;
  std::vector<std::string> inputs = arguments.valid;
  inputs.insert(inputs.end(), {arguments.subject, arguments.config});
  if (option != "--model") inputs.push_back(arguments.model);
  for (const std::string& input : inputs) {
    const std::string file = ParseUri(OwnPath(arguments.host.team, input)).path;
    if (std::error_code absent; fs::equivalent(path, file == "-" ? "/dev/stdin" : file, absent)) {
      throw Error(fmt::format("{}: that would replace the input file {}", place, input));
    }
  }
}

Destination::Destination(const Arguments& arguments)
    : path_(arguments.output == "-" ? "" : OwnPath(arguments.host.team, arguments.output)) {
  if (arguments.host.team.rank() > 0 && !IsOfEachRank(arguments.output))
    path_.clear();  // It is mute.
  if (!path_.empty()) CheckDestination("--output", path_, arguments);
}

void Destination::Write(std::string_view text) {
  if (path_.empty()) return Print(text);
  File().Write(text);
}

void Destination::Finish() {
  if (!path_.empty()) File().Commit();
}

AtomicFile& Destination::File() {
  if (file_) return *file_;
  return file_.emplace(path_, fmt::format("--output {}: cannot write the file", path_));
}

}  // namespace graft::command
