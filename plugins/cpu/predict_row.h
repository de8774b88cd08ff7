// Predicts a row at a time, by walking many trees side by side. It wakes no thread, and once a
// thread has served a forest, it allocates nothing.
#pragma once

#include "cpu/predict_row_forest.h"

namespace graft::cpu {

void PredictByRow(const tree::FlatForest& forest, const RowForest& laid_out,
                  const Prediction& prediction, int64_t begin, int64_t end);

}  // namespace graft::cpu
