// What one row of a query does to another. Their loss is ln(1 + e^-lead), where `lead` is how far
// the more relevant one scores above the other. It is weighted by how much the measure of the query
// would change if the two swapped places.
#pragma once

#include <cmath>

#include "graft/sdk/groups.h"
#include "graft/sdk/link.h"

namespace graft::objectives {

// A row at its present place in its query.
struct Document {
  float score = 0;
  float relevance = 0;  // The measure gives these three their meaning.
  float discount = 0;
  float potential = 0;
  float click_bias = 0;  // These two are of its position, or 0 if that has no estimate.
  float skip_bias = 0;
};

// The sum of what its partners do to a row.
struct Pull {
  float gradient = 0;
  float hessian = 0;
  float size = 0;        // of the gradients, without their signs
  float click_cost = 0;  // from the pairs in which it is the more relevant
  float skip_cost = 0;   // and from the others

  GRAFT_HD void Merge(const Pull& other) {
    gradient += other.gradient;
    hessian += other.hessian;
    size += other.size;
    click_cost += other.click_cost;
    skip_cost += other.skip_cost;
  }
};

// Measure::Change(a, b) must be 0 for rows of equal relevance.
template <class Measure, bool kUnbiased>
struct PairRule {
  static constexpr bool kHasCosts = kUnbiased;

  const Document* documents;  // by place
  bool score_normalization;

  // Whether a query's pairs are divided by distance. In the first round there is none.
  GRAFT_HD bool ByDistance(RowRange query) const {
    return score_normalization && documents[query.begin].score != documents[query.end - 1].score;
  }

  // It has no branch, so that it vectorises.
  GRAFT_HD static Pull Between(const Document& own, const Document& other, bool by_distance) {
    using ieee::Select;
    constexpr float kLeastDistance = 0.01F;
    constexpr float kLeastHessian = 1e-16F;
    constexpr float kLongestLead = 40;  // keeps the products clear of subnormals, which are slow
    const bool better = own.relevance > other.relevance;
    const float lead = Select(better, own.score - other.score, other.score - own.score);
    float weight =
        Measure::Change(own, other) / Select(by_distance, std::abs(lead) + kLeastDistance, 1.0F);
    Pull pull;
    if constexpr (kUnbiased) {
      const float others_bias = Select(better, other.skip_bias, other.click_bias);
      const float cost = Select(others_bias > 0, weight * Softplus(lead) / others_bias, 0.0F);
      pull.click_cost = Select(better, cost, 0.0F);
      pull.skip_cost = Select(better, 0.0F, cost);
      const float bias = others_bias * Select(better, own.click_bias, own.skip_bias);
      weight /= Select(bias > 0, bias, 1.0F);
    }
    const float wrong = Sigmoid(-Min(lead, kLongestLead));
    pull.size = wrong * weight;
    pull.gradient = Select(better, -pull.size, pull.size);
    pull.hessian = 2 * Max(wrong * (1 - wrong), kLeastHessian) * weight;
    return pull;
  }
};

}  // namespace graft::objectives
