#pragma once

#include <string_view>

#include "graft/dmatrix.h"

namespace graft::text {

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
