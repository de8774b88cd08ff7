// Merges neighbouring bins, so that those left hold about equal shares of the Hessians.
#pragma once

#include <cstdint>
#include <optional>

#include "graft/view.h"
#include "tree/bins.h"

namespace graft::tree {

class Regrouper {
 public:
  Regrouper(Context context, int32_t max_bin)
      : context_(context), max_bin_(max_bin), weights_(context) {}

  // Takes each row's Hessians, added over the outputs. Returns whether Regroup might now give other
  // bins than it last did, as it never does under squared error.
  bool Weigh(const Bins& fine, View<const float> hessians);
  // Null if no column has too many bins. The result is valid until the next call.
  const Bins* Regroup(const Bins& fine);

 private:
  bool Merges(const BinnedColumn& column) const {
    return !column.categorical && column.bins > max_bin_;
  }

  Context context_;
  int32_t max_bin_;
  Buffer<int64_t> weights_;  // an item a row
  int64_t total_ = 0;
  std::optional<Bins> coarse_;
};

}  // namespace graft::tree
