// Chooses the rows that a tree learns from.
//
// Gradient-based sampling is that of Ibragimov and Gusev, "Minimal Variance Sampling in Stochastic
// Gradient Boosting" (2019). A row's chance is its size over a threshold, up to 1, and it stands
// for those like it that are left out: its gradients are divided by its chance.
#pragma once

#include <cstdint>

#include "graft/buffer.h"
#include "graft/ranks.h"
#include "graft/view.h"
#include "tree/options.h"
#include "tree/random.h"

namespace graft::tree {

// The arrays are rows x the tree's outputs, in the device's memory.
struct Sample {
  View<const float> g;
  View<const float> h;
  Subset rows = {};
};

class RowSampler {
 public:
  explicit RowSampler(Context context)
      : context_(context), sizes_(context), limits_(context), scaled_(context) {}

  // The result is valid until the next call. `share` places these rows among every rank's.
  Sample Draw(const Sample& all, Share share, uint64_t tree_key, const GrowthOptions& options);

 private:
  Context context_;
  Buffer<double> sizes_;
  Buffer<uint32_t> limits_;
  Buffer<float> scaled_;
};

}  // namespace graft::tree
