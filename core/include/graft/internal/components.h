// Reads a component's descriptor.
#pragma once

#include <span>

#include "graft/abi/plugin.h"
#include "graft/status.h"

namespace graft {

using Declared = std::span<const GraftParameter>;

inline Declared DeclaredBy(const GraftComponent& component) {
  return {component.parameters, static_cast<size_t>(component.parameter_count)};
}

template <class Table>
Table TableOf(const GraftComponent& component) {
  return Widen(static_cast<const Table*>(component.table));
}

}  // namespace graft
