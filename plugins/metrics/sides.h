// How the areas under curves see labels: each row's weight is split between two sides.
#pragma once

#include <cstdint>

#include "graft/sdk/rows.h"

namespace graft::metrics {

struct Sides {
  static constexpr float kBinary = -1;

  const float* labels;
  Weights weights;
  float positive_class;  // or kBinary, if a label is its row's positive share

  GRAFT_HD double Share(int64_t row) const {
    const float label = labels[row];
    const float in_class = label == positive_class ? 1 : 0;
    return positive_class == kBinary ? label : in_class;
  }
  GRAFT_HD double Positive(int64_t row) const { return weights(row) * Share(row); }
  GRAFT_HD double Negative(int64_t row) const { return weights(row) * (1 - Share(row)); }
};

// Checks the labels, and says whether they are classes, each of which is held against the rest.
inline bool RequireSides(Context context, const Rows& rows) {
  const bool multiclass = RequireTargets(rows) != View<const float>(rows.margins).columns();
  RequireRows(context, rows, multiclass ? Labels::kClasses : Labels::kBinary);
  return multiclass;
}

inline Sides SidesOf(const Rows& rows, bool multiclass, int64_t output) {
  return {View<const float>(rows.labels).Column(multiclass ? 0 : output), Weights(rows),
          multiclass ? static_cast<float>(output) : Sides::kBinary};
}

}  // namespace graft::metrics
