// xxHash, over the things that a matrix is made of. All must be in host memory.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graft/context.h"
#include "graft/dmatrix.h"

namespace graft::paged {

uint64_t ChecksumOfBytes(std::span<const std::byte> bytes);

inline uint64_t Combine(const std::vector<uint64_t>& checksums) {
  return ChecksumOfBytes(std::as_bytes(std::span(checksums)));
}

// These depend on the values alone, and not on their strides or on the number of threads.
uint64_t ChecksumOfFeatures(Context context, const Page& page);
uint64_t ChecksumOfRowInfo(Context context, const RowInfo& info);
uint64_t ChecksumOfColumns(const std::vector<Column>& columns);

}  // namespace graft::paged
