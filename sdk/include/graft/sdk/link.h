// The links, which turn a row's margins into its prediction.
#pragma once

#include <cstdint>

#include "graft/objective.h"
#include "graft/sdk/maths.h"
#include "graft/sdk/portable.h"
#include "graft/view.h"

namespace graft {

GRAFT_HD inline float Sigmoid(float margin) { return 1 / (1 + Exp(-margin)); }

// ln(1 + e^x), without overflow. Of minus a margin, it is -ln Sigmoid(margin).
GRAFT_HD inline float Softplus(float x) { return Max(x, 0.0F) + Log(1 + Exp(Min(x, -x))); }

// Keeps a starting probability away from 0 and 1, whose margins are infinite.
GRAFT_HD inline float StartProbability(float score) { return Min(Max(score, 1e-6F), 1 - 1e-6F); }

// The margin of a row before any tree. Near a probability of 1 the logit's rounding shows, and this
// form of it gives what XGBoost gives for the same model file.
GRAFT_HD inline float StartMargin(Link link, float base_score) {
  return link == Link::kLogistic ? 0 - Log(1 / StartProbability(base_score) - 1) : base_score;
}

// The class with the largest score; of several, the lowest.
GRAFT_HD inline int64_t LikeliestClass(View<const float> scores, int64_t row) {
  int64_t best = 0;
  for (int64_t k = 1; k < scores.columns(); ++k) {
    if (scores(row, k) > scores(row, best)) best = k;
  }
  return best;
}

// The class probabilities of up to kRows rows. `out` may be `margins`. The inner loops run over
// rows, so that they vectorise; a row's result does not depend on the others.
template <int kRows>
GRAFT_HD inline void Softmax(View<const float> margins, View<float> out) {
  const int64_t rows = kRows == 1 ? 1 : margins.rows();
  float largest[kRows];
  float total[kRows];
  for (int64_t row = 0; row < rows; ++row) {
    largest[row] = margins(row, 0);
    total[row] = 0;
  }
  for (int64_t k = 1; k < margins.columns(); ++k) {
    for (int64_t row = 0; row < rows; ++row) largest[row] = Max(largest[row], margins(row, k));
  }
  for (int64_t k = 0; k < margins.columns(); ++k) {
    for (int64_t row = 0; row < rows; ++row) {
      const float odds = Exp(margins(row, k) - largest[row]);
      out(row, k) = odds;
      total[row] += odds;
    }
  }
  for (int64_t k = 0; k < margins.columns(); ++k) {
    for (int64_t row = 0; row < rows; ++row) out(row, k) /= total[row];
  }
}

// Turns one row's margins into its prediction, in place. Argmax writes only the first column.
GRAFT_HD inline void ApplyLink(Link link, View<float> margins, int64_t row) {
  switch (link) {
    case Link::kIdentity:
      break;
    case Link::kLogistic:
      for (int64_t k = 0; k < margins.columns(); ++k) margins(row, k) = Sigmoid(margins(row, k));
      break;
    case Link::kSoftmax:
      Softmax<1>(margins.Rows(row, 1), margins.Rows(row, 1));
      break;
    case Link::kArgmax:
      margins(row, 0) = static_cast<float>(LikeliestClass(margins, row));
      break;
  }
}

}  // namespace graft
