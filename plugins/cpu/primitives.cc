#include "cpu/primitives.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>

namespace graft::tree {

void SortSegments(Context context, float* values, std::span<const int32_t> starts) {
  context.ParallelFor(std::ssize(starts) - 1, [&](int64_t segment, int) {
    float* first = values + starts[segment];
    // Highway 1.0 would turn infinities into the largest float.
    float* infinite = std::partition(first, values + starts[segment + 1],
                                     [](float value) { return std::isfinite(value); });
    hwy::Sorter()(first, infinite - first, hwy::SortAscending());
  });
}

}  // namespace graft::tree
