// What counts as a number, and what only looks like one.
#pragma once

#include <optional>
#include <string_view>

namespace graft::text {

// The nearest float to a decimal number, "inf" or "nan", with or without a sign; or 1 for "true"
// and 0 for "false". Too large a number gives infinity, and too small a one zero.
std::optional<float> ParseNumber(std::string_view text, char decimal_mark = '.');

// With either decimal mark.
inline bool LooksLikeNumber(std::string_view text) {
  return ParseNumber(text) || ParseNumber(text, ',');
}

// Whether the text is a number but for grouping, its decimal mark, a currency or a percent sign.
bool IsFormattedNumber(std::string_view text);

// Whether the mark may as well part thousands as be a decimal mark, as in 1,234.
bool MayBeThousands(std::string_view text, char mark);

// The "kg" of "12.5 kg". Empty unless the text is a number and then something with no digits.
std::string_view UnitOf(std::string_view text);

// Whether it starts as a date or a time of day does.
bool LooksLikeDate(std::string_view text);

}  // namespace graft::text
