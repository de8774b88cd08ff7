// A file for what does not fit in memory. It loses its name as soon as it is made, so runs can
// share a folder, and it goes when it is closed, however the process ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "graft/context.h"

namespace graft::paged {

class SpillFile {
 public:
  struct Block {
    int64_t offset = 0;
    int64_t bytes = 0;
    std::vector<uint64_t> checksums;  // one a chunk
  };

  // `cache` is as in Paging.
  explicit SpillFile(const std::string& cache);
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;
  ~SpillFile();

  // These two take host memory, and share the work among the context's threads.
  Block Append(Context context, std::span<const std::byte> bytes);
  // Throws unless the block is as it was written. Several threads may read at once.
  void Read(Context context, const Block& block, std::byte* to) const;

  // Has the system start to fetch a block, and returns at once.
  void ReadAhead(const Block& block) const;

 private:
  std::string folder_;
  int descriptor_;
  int64_t size_ = 0;
};

}  // namespace graft::paged
