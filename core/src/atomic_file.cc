#include "atomic_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <string>
#include <system_error>

#include "graft/base.h"

namespace graft {

namespace fs = std::filesystem;

void CheckCall(bool succeeded) {
  if (!succeeded) throw Error(std::generic_category().message(errno));
}

AtomicFile::AtomicFile(const fs::path& path) {
  std::error_code absent;
  const fs::file_status old = fs::status(path, absent);
  // Renaming would put a plain file in the place of a device or a pipe.
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    file_.reset(std::fopen(path.c_str(), "we"));
    CheckCall(file_ != nullptr);
    return;
  }
  target_ = fs::exists(old) ? fs::canonical(path) : path;  // a link stays a link
  const fs::path folder = target_.parent_path() / ".";
  temporary_ = folder / fmt::format(".graft-{}-{:x}.tmp", getpid(), std::random_device()());
  // A file with no name goes even if the process is killed. Not every file system has them.
  const int nameless = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  nameless_ = nameless >= 0;
  file_.reset(nameless_ ? fdopen(nameless, "w") : std::fopen(temporary_.c_str(), "wxe"));
  CheckCall(file_ != nullptr);
  if (fs::exists(old)) fchmod(fileno(file_.get()), static_cast<mode_t>(old.permissions()));
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::Write(std::string_view bytes) {
  CheckCall(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void AtomicFile::Commit() {
  CheckCall(std::fflush(file_.get()) == 0);
  if (temporary_.empty()) return;
  const int descriptor = fileno(file_.get());
  CheckCall(fsync(descriptor) == 0);
  if (nameless_) {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor);
    CheckCall(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0);
  }
  CheckCall(std::rename(temporary_.c_str(), target_.c_str()) == 0);
}

}  // namespace graft
