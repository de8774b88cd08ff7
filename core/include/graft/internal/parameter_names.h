// Parameters under any of their names.
#pragma once

#include <string>
#include <string_view>

#include "graft/parameters.h"
#include "graft/registry.h"

namespace graft {

// What a name or an alias stands for. Throws unless the core or a component declares it.
GRAFT_API std::string MainName(std::string_view name, Registry& registry);

// `given`, and each of `defaults` that it does not set under any of its names.
GRAFT_API Parameters WithDefaults(Parameters given, const Parameters& defaults, Registry& registry);

}  // namespace graft
