// Predicts a batch by testing each split for many rows at once, as predict_steps.h tells.
#pragma once

#include "cpu/predict_byte_forest.h"
#include "graft/context.h"
#include "tree/forest.h"

namespace graft::cpu {

// `bytes` must have been made from `forest`.
void PredictByBytes(Context context, const tree::FlatForest& forest, const ByteForest& bytes,
                    const Prediction& prediction);

}  // namespace graft::cpu
