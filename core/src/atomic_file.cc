#include "graft/internal/atomic_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <string>
#include <system_error>
#include <utility>

#include "c_file.h"
#include "graft/detail/fail.h"

namespace graft {

namespace fs = std::filesystem;

namespace {

// For a file that does not exist yet, which `canonical` refuses.
fs::path EndOfLinks(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

struct AtomicFile::State {
  void Open(const fs::path& path);
  void Commit();

  std::string failure;
  fs::path target;
  fs::path temporary;  // empty for a device or a pipe
  bool nameless = false;
  File file;
};

void AtomicFile::State::Open(const fs::path& path) {
  std::error_code fault;
  const fs::file_status old = fs::status(path, fault);
  if (!fs::status_known(old)) throw Error(fault.message());
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    file.reset(std::fopen(path.c_str(), "we"));
    CheckCall(file != nullptr);
    return;
  }
  target = fs::exists(old) ? fs::canonical(path) : EndOfLinks(path);  // a link stays a link
  const fs::path folder = target.parent_path() / ".";
  temporary = folder / fmt::format(".graft-{}-{:x}.tmp", getpid(), std::random_device()());
  // A file with no name goes even if the process is killed. Not every file system has them, and
  // giving one a name takes /proc.
  const int descriptor = access("/proc/self/fd", X_OK) == 0
                             ? open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                             : -1;
  nameless = descriptor >= 0;
  file.reset(nameless ? fdopen(descriptor, "w") : std::fopen(temporary.c_str(), "wxe"));
  CheckCall(file != nullptr);
  if (fs::exists(old)) fchmod(fileno(file.get()), static_cast<mode_t>(old.permissions()));
}

void AtomicFile::State::Commit() {
  CheckCall(std::fflush(file.get()) == 0);
  if (temporary.empty()) return;
  const int descriptor = fileno(file.get());
  CheckCall(fsync(descriptor) == 0);
  if (nameless) {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor);
    CheckCall(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary.c_str(), AT_SYMLINK_FOLLOW) == 0);
  }
  if (std::rename(temporary.c_str(), target.c_str()) == 0) return;
  // No probe can foresee this, as for a file that is mounted on its own. So the work is kept.
  const std::string cause = std::generic_category().message(errno);
  Fail("{} (it is saved as {} instead)", cause,
       std::exchange(temporary, {}).lexically_normal().string());
}

AtomicFile::AtomicFile(const fs::path& path, std::string failure)
    : state_(std::make_unique<State>()) {
  state_->failure = std::move(failure);
  About(state_->failure, [&] { state_->Open(path); });
}

AtomicFile::~AtomicFile() {
  if (!state_->temporary.empty()) unlink(state_->temporary.c_str());
}

void AtomicFile::Probe(const fs::path& path, const std::string& failure) {
  if (IsSpecial(path)) {
    // Opening a pipe would wait for its reader, and closing it would end that reader's input.
    return About(failure, [&] { CheckCall(access(path.c_str(), W_OK) == 0); });
  }
  const AtomicFile discarded(path, failure);
}

bool AtomicFile::IsSpecial(const fs::path& path) {
  std::error_code absent;
  return fs::is_other(path, absent);
}

void AtomicFile::Write(std::string_view bytes) {
  if (bytes.empty()) return;
  About(state_->failure, [&] {
    CheckCall(std::fwrite(bytes.data(), 1, bytes.size(), state_->file.get()) == bytes.size());
  });
}

void AtomicFile::Commit() {
  About(state_->failure, [&] { state_->Commit(); });
}

}  // namespace graft
