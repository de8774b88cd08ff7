#pragma once

#include "graft/model.h"

namespace graft {

void CheckTreeWeights(const Model& model);
// Throws unless all but the trees agree: the counts, base scores, classes, rounds and weights.
void CheckOutline(const Model& model);
// The outline, and each tree.
void CheckModel(const Model& model);

}  // namespace graft
