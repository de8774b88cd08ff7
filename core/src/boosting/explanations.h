// The Outputs that come from Predictor::Explain.
#pragma once

#include "graft/context.h"
#include "graft/predictor.h"
#include "graft/scorer.h"

namespace graft {

inline bool IsExplanation(Output output) {
  return output != Output::kPrediction && output != Output::kMargin;
}

int64_t ExplanationWidth(const Model& model, Output output);

// The predictor has the model's trees, and `features` are the rows' on its device. `out` is
// contiguous, there or on the host.
void Explain(Context context, const Predictor& predictor, const Model& model,
             const MatrixInfo& info, DMatrix& features, Output output, View<float> out);

}  // namespace graft
