#include "paged/spill_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace graft::paged {
namespace {

// Small enough to be summed while it is in the processor's cache, and for the system to heed the
// whole of a request to read ahead.
constexpr int64_t kChunkBytes = 128 << 10;

std::string Reason() { return std::generic_category().message(errno); }

// Repeats `step`, which is pread or pwrite, until all has moved. Returns false if the file ends.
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

}  // namespace

SpillFile::SpillFile(const std::string& cache) {
  std::filesystem::path prefix = cache;
  if (prefix.empty()) prefix = std::filesystem::temp_directory_path();
  if (std::error_code ignored; std::filesystem::is_directory(prefix, ignored)) prefix /= "graft";
  folder_ = prefix.has_parent_path() ? prefix.parent_path() : ".";
  std::string name = prefix.string() + ".XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) throw Error("cannot make a cache in " + folder_ + ": " + Reason());
  unlink(name.c_str());
}

SpillFile::~SpillFile() { close(descriptor_); }

SpillFile::Block SpillFile::Append(Context context, std::span<const std::byte> bytes) {
  Block block{size_, std::ssize(bytes),
              std::vector<uint64_t>(CeilDiv(std::ssize(bytes), kChunkBytes))};
  context.ParallelBlocks(block.bytes, kChunkBytes, [&](int64_t begin, int64_t end, int) {
    block.checksums[begin / kChunkBytes] = XXH3_64bits(&bytes[begin], end - begin);
  });
  if (!Transfer(pwrite, descriptor_, bytes.data(), block.bytes, block.offset)) {
    throw Error("cannot write to the cache in " + folder_ + ": " + Reason() +
                " (make room, or put the cache on another disk)");
  }
  size_ += block.bytes;
  return block;
}

void SpillFile::Read(Context context, const Block& block, std::byte* to) const {
  context.ParallelBlocks(block.bytes, kChunkBytes, [&](int64_t begin, int64_t end, int) {
    const char* fault = "was altered";
    if (!Transfer(pread, descriptor_, to + begin, end - begin, block.offset + begin)) {
      if (errno != 0) throw Error("cannot read the cache in " + folder_ + ": " + Reason());
      fault = "was cut short";
    } else if (XXH3_64bits(to + begin, end - begin) == block.checksums[begin / kChunkBytes]) {
      return;
    }
    throw Error("a page of the cache in " + folder_ + " " + fault +
                " after it was written: check the disk, or put the cache on another");
  });
}

void SpillFile::ReadAhead(const Block& block) const {
  for (int64_t at = 0; at < block.bytes; at += kChunkBytes) {
    posix_fadvise(descriptor_, block.offset + at, kChunkBytes, POSIX_FADV_WILLNEED);
  }
}

}  // namespace graft::paged
