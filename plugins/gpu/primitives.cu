#include "gpu/primitives.h"
#include "graft/buffer.h"
#include "graft/sdk/sort.h"

namespace graft::tree {

void SortSegments(Context context, float* values, std::span<const int32_t> starts) {
  const Buffer<int32_t> device_starts(context, starts);
  const Buffer<float> unsorted(context, starts.back());
  context.Copy(unsorted.data(), values, unsorted.size());
  WithScratch(context, [&](void* scratch, size_t& bytes) {
    vendor::SortSegments(scratch, bytes, unsorted.data(), values, starts.back(),
                         static_cast<int32_t>(starts.size() - 1), device_starts.data(),
                         StreamOf(context));
  });
}

}  // namespace graft::tree
