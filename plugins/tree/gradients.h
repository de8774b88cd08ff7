// Rounds gradients to the integers from which a tree is grown.
#pragma once

#include <cstdint>
#include <vector>

#include "graft/buffer.h"
#include "graft/view.h"
#include "tree/options.h"
#include "tree/random.h"
#include "tree/sums.h"

namespace graft::tree {

// One output's. The arrays have an item a row, in the device's memory.
struct Gradients {
  const float* g = nullptr;
  const float* h = nullptr;
  Subset sample;
  Scale wide_scale;  // for leaves
  Scale scale;       // for the search
  // The search adds up whichever of these is not null. Those of a tree's next output follow on.
  const Narrow* narrow = nullptr;
  const Sums* wide = nullptr;
  Sums total;  // of all ranks' sampled rows

  GRAFT_HD Sums ForLeaf(int64_t row) const { return wide_scale.Round(g[row], h[row]); }
};

class GradientRounder {
 public:
  explicit GradientRounder(Context context) : context_(context), narrow_(context), wide_(context) {}

  // For the outputs that share a tree, each a contiguous column. The result is valid until the next
  // call. Throws if a gradient is not finite. `all_rows` counts the other ranks' too.
  std::vector<Gradients> Round(View<const float> g, View<const float> h, Subset sample,
                               int64_t all_rows, const GrowthOptions& options);

 private:
  Context context_;
  Buffer<Narrow> narrow_;
  Buffer<Sums> wide_;
};

}  // namespace graft::tree
