// Where a command's results go.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "commands.h"
#include "graft/internal/atomic_file.h"

namespace graft::command {

// Finds out before the work, not after it, that a file cannot or should not be written there.
void CheckDestination(std::string_view option, const std::string& path, const Arguments& arguments);

// The --output file, or else standard output. A file is replaced whole, by Finish, or not at all.
// Only rank 0 writes, unless the path has {rank} in it.
class Destination {
 public:
  explicit Destination(const Arguments& arguments);

  void Write(std::string_view text);
  void Finish();

 private:
  AtomicFile& File();

  std::string path_;
  std::optional<AtomicFile> file_;  // opened by the first Write
};

}  // namespace graft::command
