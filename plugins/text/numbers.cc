#include "numbers.h"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <regex>
#include <string>

#include "characters.h"

namespace graft::text {
namespace {

// from_chars says only that a number is out of range. Its power of ten tells at which end.
float Saturate(std::string_view number) {
  const std::string_view digits = number.substr(0, number.find_first_of("eE"));
  int64_t power = static_cast<int64_t>(std::min(digits.find('.'), digits.size())) -
                  static_cast<int64_t>(digits.find_first_of("123456789"));
  if (digits.size() < number.size()) {
    std::string_view text = number.substr(digits.size() + 1);
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    int32_t exponent = std::numeric_limits<int32_t>::max();  // kept if the text overflows
    std::from_chars(text.data(), text.data() + text.size(), exponent);
    power += negative ? -exponent : exponent;
  }
  const float magnitude = power > 0 ? std::numeric_limits<float>::infinity() : 0;
  return number.starts_with('-') ? -magnitude : magnitude;
}

// Each run of digits as "9", and of letters as "a": "31 Jan 2024" gives "9 a 9".
std::string ShapeOf(std::string_view text) {
  std::string shape;
  for (const char c : text) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    const char kind = letter ? 'a' : IsDigit(c) ? '9' : c;
    if (!shape.ends_with(kind)) shape.push_back(kind);
  }
  return shape;
}

// As "2024-01", "1/2024" and "Jan-24" are, but not "10-19" or "A-1".
bool IsMonthOfYear(std::string_view text) {
  static const std::regex kMonth(
      R"((19|20)\d\d[-/](0?[1-9]|1[0-2])|(0?[1-9]|1[0-2])[-/](19|20)\d\d|)"
      R"((jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[-/ ](19|20)?\d\d)",
      std::regex::icase);
  return text.size() <= 8 && std::regex_match(text.begin(), text.end(), kMonth);
}

}  // namespace

std::optional<float> ParseNumber(std::string_view text, char decimal_mark) {
  if (decimal_mark != '.') {
    if (text.find('.') != std::string_view::npos) return std::nullopt;
    std::string pointed(text);
    std::ranges::replace(pointed, decimal_mark, '.');
    return ParseNumber(pointed);
  }
  text = Trim(text);
  if (EqualsIgnoringCase(text, "true")) return 1;
  if (EqualsIgnoringCase(text, "false")) return 0;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  float number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return error == std::errc::result_out_of_range ? Saturate(text) : number;
}

bool IsFormattedNumber(std::string_view text) {
  constexpr std::string_view kMarks[] = {",", ".", " ", "'", "(", ")",      "%",     "$",
                                         "€", "£", "¥", "’", "−", "\u00A0", "\u202F"};
  std::string bare(text);
  for (const std::string_view mark : kMarks) boost::erase_all(bare, mark);
  if (bare.ends_with('-')) bare.pop_back();
  return std::ranges::any_of(bare, IsDigit) && ParseNumber(bare);
}

bool MayBeThousands(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const size_t place = text.find(mark);
  return place >= 1 && place <= 3 && text.size() == place + 4 && text[0] != '0';
}

std::string_view UnitOf(std::string_view text) {
  const size_t digits = text.find_last_of("0123456789") + 1;
  return LooksLikeNumber(text.substr(0, digits)) ? Trim(text.substr(digits)) : "";
}

bool LooksLikeDate(std::string_view text) {
  constexpr std::string_view kStarts[] = {"9-9-9", "9/9/9",  "9.9.9", "9 a 9",
                                          "9-a-9", "a 9, 9", "9:9"};
  if (IsMonthOfYear(text)) return true;
  const std::string shape = ShapeOf(text);
  // A time may follow a date, but a number with more marks, as 1.234.567,5 is, is not one.
  return std::ranges::any_of(kStarts, [&](std::string_view start) {
    return shape == start || (shape.starts_with(start) && shape.find(':') != std::string::npos);
  });
}

}  // namespace graft::text
