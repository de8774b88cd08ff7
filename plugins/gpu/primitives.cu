#include "gpu/primitives.h"
#include "graft/buffer.h"
#include "vendor_sort.h"

namespace graft::tree {

void SortSegments(Context context, float* values, std::span<const int32_t> starts) {
  const Buffer<int32_t> device_starts(context, starts);
  const Buffer<float> unsorted(context, starts.back());
  context.Copy(unsorted.data(), values, unsorted.size());
  size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    Check(gpu::SegmentedSort(scratch, bytes, unsorted.data(), values, starts.back(),
                             static_cast<int>(starts.size() - 1), device_starts.data(),
                             StreamOf(context)));
  };
  sort(nullptr);
  sort(Buffer<char>(context, static_cast<int64_t>(bytes)).data());
}

}  // namespace graft::tree
