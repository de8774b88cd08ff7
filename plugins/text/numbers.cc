#include "numbers.h"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include "text_file.h"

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

}  // namespace

std::optional<float> ParseNumber(std::string_view text) {
  text = Trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  float number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return error == std::errc::result_out_of_range ? Saturate(text) : number;
}

bool SpellsMissing(std::string_view text) {
  constexpr std::string_view kSpellings[] = {"",     "NA",   "N/A",  "NaN", "null",
                                             "None", "#N/A", "<NA>", "?"};
  return std::ranges::any_of(
      kSpellings, [&](std::string_view word) { return EqualsIgnoringCase(Trim(text), word); });
}

bool IsFormattedNumber(std::string_view text) {
  constexpr std::string_view kMarks[] = {",", ".", " ", "'", "(", ")",      "%",     "$",
                                         "€", "£", "¥", "’", "−", "\u00A0", "\u202F"};
  std::string bare(text);
  for (const std::string_view mark : kMarks) boost::erase_all(bare, mark);
  const std::optional<float> number = ParseNumber(bare);
  return number && std::isfinite(*number);
}

}  // namespace graft::text
