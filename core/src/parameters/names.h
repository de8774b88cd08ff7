// Lists of names, as components and users write them: separated by commas.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft {

// Spaces round an item are dropped, and so are empty items.
std::vector<std::string> SplitList(std::string_view list);

bool IsCalled(std::string_view wanted, std::string_view name, std::string_view aliases);

// " (did you mean "eta"?)", or nothing if no known name is close.
std::string Suggestion(std::string_view given, std::span<const std::string> known);

}  // namespace graft
