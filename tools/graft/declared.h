// The parameters that the core and the plugins declare, and those that a user or a model gives.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graft/internal/lists.h"
#include "graft/parameters.h"
#include "graft/registry.h"

namespace graft::command {

struct Declaration {
  const GraftParameter* parameter;
  const Component* component;  // null for the core
};

// The core's, and then each component's. Every device declares the same ones, so the CPU's stand
// for all, and no GPU's plugin is opened.
std::vector<Declaration> AllDeclarations(std::span<const GraftParameter> core, Registry& registry);

// Whether it is a matrix that is made from a file: one that claims an extension.
bool IsReader(const Component& component);

// Returns those that the `readers` declare. They stay among the `given` only if something else
// declares them too. One that only another reader declares gets a warning, and goes.
Parameters TakeReaderParameters(Parameters& given, std::span<const Component* const> readers,
                                Registry& registry);

}  // namespace graft::command
