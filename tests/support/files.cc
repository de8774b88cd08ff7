#include "support/files.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace graft::test {

namespace fs = std::filesystem;

fs::path BuildDirectory() { return fs::canonical("/proc/self/exe").parent_path().parent_path(); }

fs::path SourceDirectory() { return GRAFT_SOURCE_DIR; }

fs::path FaultyPlugin(const std::string& file) {
  return BuildDirectory() / "tests" / "faults" / file;
}

fs::path SharedDirectory() {
  const char* given = std::getenv("GRAFT_SHARED_DIR");
  return given != nullptr ? fs::absolute(given) : SourceDirectory() / ".." / "shared";
}

std::string ReadFile(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), path.string());
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

TempDirectory::TempDirectory() {
  std::string name = fs::temp_directory_path() / "graft-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path_ = name;
}

TempDirectory::~TempDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempDirectory::Write(const std::string& name, std::string_view contents) const {
  std::ofstream(path_ / name, std::ios::binary) << contents;
  return path_ / name;
}

}  // namespace graft::test
