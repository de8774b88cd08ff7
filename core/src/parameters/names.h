#pragma once

#include <span>
#include <string>
#include <string_view>

#include "graft/internal/lists.h"

namespace graft {

// " (did you mean "eta"?)", or nothing if no known name is close.
std::string Suggestion(std::string_view given, std::span<const std::string> known);

}  // namespace graft
