#include "cpu/predictor.h"

#include "cpu/predict_block.h"
#include "cpu/predict_bytes.h"
#include "cpu/predict_lanes.h"
#include "cpu/predict_row.h"
#include "cpu/predict_vectors.h"
#include "cpu/predict_walk.h"
#include "tree/explain/explain.h"
#include "tree/ranks/predict_by_columns.h"

namespace graft::cpu {
namespace {

// The rows that are explained together: several vectors to spread the cost of a split, or one.
constexpr int32_t kWideRows = 64;
constexpr int32_t kNarrowRows = 16;

// Whether a pass over every column that the forest reads costs more than the walks, which read only
// the cells on their paths. In a sparse row they would have to search for each.
bool HasLongRows(const tree::FlatForest& forest, const Page& page) {
  constexpr int64_t kSlotsPerWalk = 16;
  return page.layout == GRAFT_DENSE && forest.slots() > kSlotsPerWalk * forest.trees();
}

// Bytes cost such a pass, and a whole block however few the rows.
bool GainsByBytes(const tree::FlatForest& forest, const Page& page) {
  return page.rows >= kBlockRows / 4 && forest.slots() > 0 && !HasLongRows(forest, page) &&
         HasVectors();
}

// Whether there are enough trees to repay fetching the whole of each row.
bool GainsByWholeRows(const tree::FlatForest& forest, const Page& page) {
  constexpr int32_t kLeastTrees = 10;
  return page.layout == GRAFT_DENSE && View<const float>(page.values).column_stride() == 1 &&
         forest.trees() >= kLeastTrees;
}

}  // namespace

void CpuPredictor::Load(const Forest& forest) {
  forest_ = tree::FlatForest(forest);
  bytes_.Reset();
  rows_.Reset();
  shap_.Reset();
}

void CpuPredictor::Predict(const Prediction& prediction) const {
  forest_.CheckShapes(prediction);
  const Page& page = prediction.page;
  if (!prediction.places.empty()) {
    tree::PredictByColumns(context_, forest_, forest_.View(), prediction);
  } else if (page.rows < kRowsTogether && !rows_.Get(forest_).nodes.empty()) {
    PredictByRow(forest_, rows_.Get(forest_), prediction, 0, page.rows);
  } else if (GainsByBytes(forest_, page) && !bytes_.Get(forest_).trees.empty()) {
    PredictByBytes(context_, forest_, bytes_.Get(forest_), prediction);
  } else if (GainsByWholeRows(forest_, page) && HasLongRows(forest_, page)) {
    PredictByStreaming(context_, forest_, prediction);
  } else if (GainsByWholeRows(forest_, page) && !rows_.Get(forest_).nodes.empty()) {
    // Too few rows for bytes, or a processor or a forest that cannot have them.
    context_.ParallelBlocks(page.rows, kBlockRows / 4, [&](int64_t begin, int64_t end, int) {
      PredictByRow(forest_, rows_.Get(forest_), prediction, begin, end);
    });
  } else {
    PredictByWalking(context_, forest_, prediction);
  }
}

void CpuPredictor::Explain(const Explanation& explanation) const {
  if (explanation.page.rows > kNarrowRows * 2) {
    tree::Explain<RowLanes<kWideRows>>(context_, forest_, forest_.View(), shap_, explanation);
  } else {
    tree::Explain<RowLanes<kNarrowRows>>(context_, forest_, forest_.View(), shap_, explanation);
  }
}

}  // namespace graft::cpu
