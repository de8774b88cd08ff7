#include "cpu/predictor.h"

#include "cpu/predict_walk.h"

namespace graft::cpu {

void CpuPredictor::Load(const Forest& forest) { forest_ = tree::FlatForest(forest); }

void CpuPredictor::Predict(const Prediction& prediction) const {
  forest_.CheckShapes(prediction);
  PredictByWalking(context_, forest_, prediction);
}

}  // namespace graft::cpu
