// Places on disk that tests use.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace graft::test {

// The folder that holds bin/ and lib/, found from the running test so that a build can be moved.
std::filesystem::path BuildDirectory();

// The checkout.
std::filesystem::path SourceDirectory();

// One of the plugins of tests/faults.
std::filesystem::path FaultyPlugin(const std::string& file = "faulty.cpu.so");

// Real data sets and XGBoost's models: GRAFT_SHARED_DIR, or else `shared` beside the checkout.
// They are not part of the project, so a test that needs them skips where they are absent.
std::filesystem::path SharedDirectory();

std::string ReadFile(const std::filesystem::path& path);

// A new, empty folder, removed at the end.
class TempDirectory {
 public:
  TempDirectory();
  TempDirectory(const TempDirectory&) = delete;
  TempDirectory& operator=(const TempDirectory&) = delete;
  ~TempDirectory();

  const std::filesystem::path& path() const { return path_; }
  // Returns the file's path.
  std::filesystem::path Write(const std::string& name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace graft::test
