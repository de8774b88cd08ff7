// The CPU's Predictor.
#pragma once

#include <memory>
#include <mutex>

#include "cpu/predict_byte_forest.h"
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
  // Made for the first batch that gains by it, so that Load stays cheap.
  const ByteForest& Bytes() const;

  Context context_;
  tree::FlatForest forest_;
  mutable std::mutex bytes_mutex_;
  mutable std::unique_ptr<const ByteForest> bytes_;
};

}  // namespace graft::cpu
