// A GPU's Predictor.
#pragma once

#include "gpu/parcel.h"
#include "gpu/predict_tiles.h"
#include "graft/context.h"
#include "graft/predictor.h"
#include "tree/explain/layout.h"
#include "tree/forest.h"
#include "tree/lazy.h"

namespace graft::gpu {

class GpuPredictor : public Predictor {
 public:
  static constexpr int32_t kSplits = GRAFT_BY_COLUMNS;

  explicit GpuPredictor(Context context) : context_(context), memory_(context) {}

  void Load(const Forest& forest) override;
  void Predict(const Prediction& prediction) const override;
  void Explain(const Explanation& explanation) const override;

 private:
  Context context_;
  tree::FlatForest forest_;
  Tiling tiling_;
  Parcel memory_;
  tree::ForestView view_ = {};  // of `memory_`
  tree::Lazy<tree::ShapLayout> shap_;
};

}  // namespace graft::gpu
