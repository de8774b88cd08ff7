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

// The predictor has the model's trees, and the page is on its device. `base_margins` are the
// page's, or none. `out` is contiguous, there or on the host.
void Explain(Context context, const Predictor& predictor, const Model& model, const Page& page,
             View<const float> base_margins, Output output, View<float> out);

}  // namespace graft
