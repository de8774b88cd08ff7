// Lists of names, as components, models and users write them: separated by commas.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graft/parameters.h"

namespace graft {

// Spaces round an item are dropped, and so are empty items.
GRAFT_API std::vector<std::string> SplitList(std::string_view list);

GRAFT_API bool IsCalled(std::string_view wanted, std::string_view name, std::string_view aliases);

// The last value under just this name, or an empty one.
inline std::string ValueOf(const Parameters& parameters, std::string_view name) {
  std::string last;
  for (const auto& [given, value] : parameters) {
    if (given == name) last = value;
  }
  return last;
}

}  // namespace graft
