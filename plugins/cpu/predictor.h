// The CPU's Predictor.
#pragma once

#include "cpu/predict_byte_forest.h"
#include "cpu/predict_row_forest.h"
#include "graft/context.h"
#include "graft/predictor.h"
#include "tree/explain/layout.h"
#include "tree/forest.h"
#include "tree/lazy.h"

namespace graft::cpu {

class CpuPredictor : public Predictor {
 public:
  static constexpr int32_t kSplits = GRAFT_BY_COLUMNS;

  explicit CpuPredictor(Context context) : context_(context) {}

  void Load(const Forest& forest) override;
  void Predict(const Prediction& prediction) const override;
  void Explain(const Explanation& explanation) const override;

 private:
  Context context_;
  tree::FlatForest forest_;
  tree::Lazy<ByteForest> bytes_;
  tree::Lazy<RowForest> rows_;
  tree::Lazy<tree::ShapLayout> shap_;
};

}  // namespace graft::cpu
