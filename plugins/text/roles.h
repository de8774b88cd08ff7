// What a column's role allows it to hold.
#pragma once

#include <string_view>

#include "graft/detail/roles.h"
#include "graft/dmatrix.h"

namespace graft::text {

constexpr bool IsLabel(Role role) { return role == Role::kLabel || role == Role::kClass; }
constexpr bool IsBound(Role role) { return role == Role::kLowerBound || role == Role::kUpperBound; }

// Whether its cells are words, whatever they look like.
constexpr bool IsText(Role role) {
  return role == Role::kCategory || role == Role::kClass || role == Role::kQuery;
}
// Whether its cells say if they are numbers or words.
constexpr bool IsUndecided(Role role) { return role == Role::kFeature || role == Role::kLabel; }
constexpr bool MayBeMissing(Role role) { return IsFeature(role) || IsBound(role); }
constexpr bool MustBeFinite(Role role) {
  return role == Role::kWeight || role == Role::kBaseMargin;
}

// What a message calls a cell of a column that has this role.
constexpr std::string_view Noun(Role role) {
  switch (role) {
    case Role::kLabel:
    case Role::kClass:
      return "label";
    case Role::kWeight:
      return "weight";
    case Role::kQuery:
      return "query id";
    case Role::kBaseMargin:
      return "offset";
    case Role::kLowerBound:
      return "lower bound";
    case Role::kUpperBound:
      return "upper bound";
    default:
      return "value";
  }
}

}  // namespace graft::text
