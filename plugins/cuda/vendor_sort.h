// The vendor's sort, apart from vendor.h because it is slow to compile.
#pragma once

#include <cub/device/device_segmented_radix_sort.cuh>

#include "vendor.h"

namespace graft::gpu {

// With null `scratch`, only sets `bytes` to the size that it must have.
inline cudaError_t SegmentedSort(void* scratch, size_t& bytes, const float* from, float* to,
                                 int count, int segments, const int32_t* starts,
                                 cudaStream_t stream) {
  return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, from, to, count, segments, starts,
                                                 starts + 1, 0, 32, stream);
}

}  // namespace graft::gpu
