#pragma once

#include <string>
#include <string_view>

namespace graft::command {

// In quotes if a reader would otherwise split or trim it. Unless it is to be `verbatim`, a ' comes
// before text that a spreadsheet would take for a formula.
std::string CsvCell(std::string_view text, bool verbatim = false);

}  // namespace graft::command
