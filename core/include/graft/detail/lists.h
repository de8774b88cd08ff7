// Lists of names, as components, models and users write them: separated by commas.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graft/base.h"

namespace graft {

// Spaces round an item are dropped, and so are empty items.
GRAFT_API std::vector<std::string> SplitList(std::string_view list);

GRAFT_API bool IsCalled(std::string_view wanted, std::string_view name, std::string_view aliases);

}  // namespace graft
