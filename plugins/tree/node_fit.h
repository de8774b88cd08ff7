// What a model keeps of a node, from the sums of its rows.
#pragma once

#include <algorithm>
#include <limits>

#include "tree/gain.h"

namespace graft::tree {

// For one output, and no longer in the units of a Scale.
struct NodeFit {
  double weight = 0;
  double score = 0;
  double cover = 0;

  static NodeFit Of(const Sums& sums, const Scale& scale, const GrowthOptions& options,
                    Bounds bounds = {}) {
    const Penalties penalties(options, scale);
    const double unit = scale.h / scale.g;
    const double weight = penalties.Weight(sums, {bounds.lower / unit, bounds.upper / unit});
    return {weight * unit, penalties.ScoreAt(sums, weight) * (unit / scale.g),
            static_cast<double>(sums.h) / scale.h};
  }
};

// As a model stores it: finite, and never -0.
inline float Stored(double value) {
  constexpr double kMost = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kMost, kMost)) + 0.0F;
}

}  // namespace graft::tree
