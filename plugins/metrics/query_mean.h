// The areas under curves are averaged over queries without weights, as XGBoost's are.
#pragma once

#include <cmath>

#include "graft/sdk/groups.h"

namespace graft::metrics {

inline bool ScoredByQuery(const Rows& rows) {
  return HasGroups(rows) && View<const float>(rows.margins).columns() == 1;
}

// The mean of the scores that are not NaN, or NaN if all are.
template <class Score>
double MeanWhereDefined(const Groups& groups, const Score& score) {
  const double sum = Sum(groups.context(), groups.count(), [=] GRAFT_HD(int64_t query) {
    return std::isnan(score(query)) ? 0 : score(query);
  });
  const double defined = Sum(groups.context(), groups.count(), [=] GRAFT_HD(int64_t query) {
    return std::isnan(score(query)) ? 0.0 : 1.0;
  });
  return defined > 0 ? sum / defined : ieee::Format<double>::kNaN;
}

}  // namespace graft::metrics
