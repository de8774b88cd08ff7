#pragma once

#include "graft/dmatrix.h"

namespace graft {

constexpr bool IsFeature(Role role) {
  return role == Role::kFeature || role == Role::kNumber || role == Role::kCategory;
}

}  // namespace graft
