#include "cpu/predictor.h"

#include "cpu/predict_block.h"
#include "cpu/predict_bytes.h"
#include "cpu/predict_vectors.h"
#include "cpu/predict_walk.h"

namespace graft::cpu {
namespace {

// Bytes cost a whole block however few the rows, and a pass over every column that the forest
// reads. A walk reads only the cells on its path, but must search for each in a sparse row.
bool GainsByBytes(const tree::FlatForest& forest, const Page& page) {
  constexpr int64_t kSlotsPerWalk = 16;
  return page.rows >= kBlockRows / 4 && forest.slots() > 0 &&
         (page.layout == GRAFT_CSR || forest.slots() <= kSlotsPerWalk * forest.trees()) &&
         HasVectors();
}

}  // namespace

void CpuPredictor::Load(const Forest& forest) {
  forest_ = tree::FlatForest(forest);
  bytes_.reset();
}

void CpuPredictor::Predict(const Prediction& prediction) const {
  forest_.CheckShapes(prediction);
  if (GainsByBytes(forest_, prediction.page) && !Bytes().trees.empty()) {
    PredictByBytes(context_, forest_, Bytes(), prediction);
  } else {
    PredictByWalking(context_, forest_, prediction);
  }
}

const ByteForest& CpuPredictor::Bytes() const {
  const std::scoped_lock lock(bytes_mutex_);
  if (bytes_ == nullptr) bytes_ = std::make_unique<ByteForest>(forest_);
  return *bytes_;
}

}  // namespace graft::cpu
