// The CPU's Predictor.
#pragma once

#include "graft/context.h"
#include "graft/predictor.h"
#include "tree/forest.h"

namespace graft::cpu {

class CpuPredictor : public Predictor {
 public:
  explicit CpuPredictor(Context context) : context_(context) {}

  void Load(const Forest& forest) override;
  void Predict(const Prediction& prediction) const override;

 private:
  Context context_;
  tree::FlatForest forest_;
};

}  // namespace graft::cpu
