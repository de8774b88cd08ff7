#include "paged/spill_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "paged/transfer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace graft::paged {
namespace {

// Small enough to be summed while it is in the processor's cache.
constexpr int64_t kChunkBytes = 128 << 10;

std::string Reason() { return std::generic_category().message(errno); }

}  // namespace

SpillFile::SpillFile(const std::string& cache) {
  std::filesystem::path prefix = cache;
  std::error_code error;
  if (prefix.empty()) prefix = std::filesystem::temp_directory_path(error);
  if (error) {
    throw Error("cannot make a cache in the temporary folder: " + error.message() +
                " (set TMPDIR, or pass --cache FOLDER)");
  }
  if (std::filesystem::is_directory(prefix, error)) prefix /= "graft";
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
  paged::ReadAhead(descriptor_, block.offset, block.bytes);
}

}  // namespace graft::paged
