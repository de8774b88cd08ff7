// Predicts by walking each row from root to leaf. It serves any forest and any number of rows.
#pragma once

#include "graft/context.h"
#include "tree/forest.h"

namespace graft::cpu {

void PredictByWalking(Context context, const tree::FlatForest& forest,
                      const Prediction& prediction);

}  // namespace graft::cpu
