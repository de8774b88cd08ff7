// Holds the names of parameters against those that the core and the plugins declare.
#pragma once

#include <span>
#include <vector>

#include "graft/context.h"
#include "parameters/values.h"

namespace graft {

// The core's parameters, and those of each component.
std::vector<Declared> DeclaredByAny(std::span<const Component* const> components);

// Throws at a parameter that nothing declares. Warns of one that only unused components declare.
void CheckAllTaken(const Parameters& given, std::span<const Declared> used,
                   std::span<const Component* const> known, const Context& context);

}  // namespace graft
