// The links, which turn a row's margins into its prediction.
#pragma once

#include <cstdint>
#include <span>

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

// Under the gaps link, the least by which a prediction exceeds the one before.
inline constexpr float kLeastGap = 1e-6F;

GRAFT_HD inline float AfterGap(float before, float margin) {
  return before + (kLeastGap + Softplus(margin));
}

// One output's margin before any tree. Near a probability of 1 the logit's rounding shows, and this
// form of it gives what XGBoost gives for the same model file.
inline float StartMargin(Link link, std::span<const float> base_scores, int64_t output) {
  const float score = base_scores[output];
  if (link == Link::kLogistic) return 0 - Log(1 / StartProbability(score) - 1);
  if (link == Link::kExp) return Log(score);
  if (link != Link::kGaps || output == 0) return score;
  const double gap = Max(score - base_scores[output - 1] - kLeastGap, kLeastGap);
  return static_cast<float>(gap + Log(1 - Exp(-gap)));  // undoes Softplus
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

// By insertion, since a row is short and nearly in order.
GRAFT_HD inline void SortRow(View<float> values, int64_t row) {
  for (int64_t next = 1; next < values.columns(); ++next) {
    const float value = values(row, next);
    int64_t k = next;
    for (; k > 0 && values(row, k - 1) > value; --k) values(row, k) = values(row, k - 1);
    values(row, k) = value;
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
    case Link::kExp:
      for (int64_t k = 0; k < margins.columns(); ++k) margins(row, k) = Exp(margins(row, k));
      break;
    case Link::kStep:
      for (int64_t k = 0; k < margins.columns(); ++k) margins(row, k) = margins(row, k) > 0 ? 1 : 0;
      break;
    case Link::kSorted:
      SortRow(margins, row);
      break;
    case Link::kGaps:
      for (int64_t k = 1; k < margins.columns(); ++k) {
        margins(row, k) = AfterGap(margins(row, k - 1), margins(row, k));
      }
      break;
  }
}

}  // namespace graft
