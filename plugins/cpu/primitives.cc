#include "cpu/primitives.h"

#include <hwy/contrib/sort/vqsort.h>

namespace graft::tree {

void SortSegments(Context context, float* values, std::span<const int32_t> starts) {
  context.ParallelFor(std::ssize(starts) - 1, [&](int64_t segment, int) {
    hwy::Sorter()(values + starts[segment], starts[segment + 1] - starts[segment],
                  hwy::SortAscending());
  });
}

}  // namespace graft::tree
