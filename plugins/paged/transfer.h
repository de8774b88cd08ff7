// Reads and writes at an offset in a file.
#pragma once

#include <fcntl.h>
#include <sys/types.h>

#include <cerrno>
#include <cstdint>

namespace graft::paged {

// Repeats `step`, which is pread or pwrite, until all has moved. If it returns false, errno has the
// reason, or is zero where the file ended.
template <class Step, class Byte>
bool Transfer(const Step& step, int descriptor, Byte* data, int64_t bytes, int64_t offset) {
  for (int64_t done = 0; done < bytes;) {
    errno = 0;
    const ssize_t moved = step(descriptor, data + done, bytes - done, offset + done);
    if (moved <= 0 && errno != EINTR) return false;
    if (moved > 0) done += moved;
  }
  return true;
}

// Has the system start to fetch these bytes, and returns at once.
inline void ReadAhead(int descriptor, int64_t offset, int64_t bytes) {
  constexpr int64_t kStep = 128 << 10;  // The system may heed only the start of a larger request.
  for (int64_t at = 0; at < bytes; at += kStep) {
    posix_fadvise(descriptor, offset + at, kStep, POSIX_FADV_WILLNEED);
  }
}

}  // namespace graft::paged
