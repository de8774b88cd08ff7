// Fits the intercepts that go with an offset.
#pragma once

#include <span>
#include <vector>

#include "graft/context.h"
#include "graft/model.h"
#include "graft/predictor.h"

namespace graft {

// The margin of each of the model's base scores. That replaces the predictor's forest.
std::vector<float> StartMargins(const Model& model, Predictor& predictor, Context context);

// Sets the margins to the offsets plus an intercept for each output. The offsets are on the host.
void SetIntercepts(View<const float> offsets, std::span<const float> intercepts,
                   View<float> margins, Context context);

// The intercepts at which each output's gradients add up to zero, sought from those that give the
// margins a mean of `start`, which stay where there are none, as for counts that are all zero. It
// overwrites the rows' margins and `scratch`.
std::vector<float> FitIntercepts(Objective& objective, const Rows& rows, View<const float> offsets,
                                 std::vector<float> start, const Gradients& scratch,
                                 Context context);

}  // namespace graft
