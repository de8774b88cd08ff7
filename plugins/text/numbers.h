// What counts as a number, and as a missing one.
#pragma once

#include <optional>
#include <string_view>

namespace graft::text {

// The nearest float to a decimal number, "inf" or "nan", with or without a sign. Too large a
// number gives infinity, and too small a one zero.
std::optional<float> ParseNumber(std::string_view text);

// Whether the text means "missing" where a number is expected, as "NA" and "?" do.
bool SpellsMissing(std::string_view text);

// Whether the text is a number but for grouping, a decimal comma, a currency or a percent sign.
bool IsFormattedNumber(std::string_view text);

}  // namespace graft::text
