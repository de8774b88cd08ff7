// The intercept that goes with an offset. XGBoost lets base margins replace the starting score, so
// a model that it is to serve must carry its intercept in its first trees.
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

// A model notes them, so that its first trees can be revised. There are none if it has no note.
void NoteIntercepts(std::span<const float> intercepts, Model& model);
std::vector<float> NotedIntercepts(const Model& model);

// Adds each, times `sign`, to the leaves of its output's first tree.
void FoldIntercepts(std::span<const float> intercepts, float sign, std::span<Tree> trees);

}  // namespace graft
