// Rounds one output's gradients to the integers from which its tree is grown.
#pragma once

#include <cstdint>

#include "graft/buffer.h"
#include "graft/tree_updater.h"
#include "tree/options.h"
#include "tree/random.h"
#include "tree/sums.h"

namespace graft::tree {

// The arrays have an item a row, in the device's memory.
struct Gradients {
  const float* g = nullptr;
  const float* h = nullptr;
  Subset sample;
  Scale wide_scale;  // for leaves
  Scale scale;       // for the search
  // The search adds up whichever of these is not null.
  const Narrow* narrow = nullptr;
  const Sums* wide = nullptr;
  int64_t sampled_rows = 0;
  Sums total;  // theirs

  GRAFT_HD Sums ForLeaf(int64_t row) const { return wide_scale.Round(g[row], h[row]); }
};

class GradientRounder {
 public:
  explicit GradientRounder(Context context) : context_(context), narrow_(context), wide_(context) {}

  // The result is valid until the next call. Throws if a gradient is not finite.
  Gradients Round(const graft::Round& round, int32_t output, const GrowthOptions& options);

 private:
  Context context_;
  Buffer<Narrow> narrow_;
  Buffer<Sums> wide_;
};

}  // namespace graft::tree
