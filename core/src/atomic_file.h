// Writes a file that takes the place of any older one only once it is whole, and on the disk.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace graft {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// Throws errno's meaning, with no more said.
void CheckCall(bool succeeded);

// Its errors give the cause alone. A device or a pipe is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void Write(std::string_view bytes);
  void Commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;  // empty for a device or a pipe
  bool nameless_ = false;
  File file_;
};

}  // namespace graft
