// Writes a file that takes the place of any older one only once it is whole, and on the disk.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "graft/base.h"

namespace graft {

// An error gives `failure`, if that is not empty, and then the cause. A device or a pipe is written
// directly.
class GRAFT_API AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path, std::string failure = {});
  ~AtomicFile();

  // Throws as the constructor would, and leaves nothing behind.
  static void Probe(const std::filesystem::path& path, const std::string& failure);
  // Whether it is a device or a pipe, where renaming would put a plain file.
  static bool IsSpecial(const std::filesystem::path& path);

  void Write(std::string_view bytes);
  void Commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace graft
