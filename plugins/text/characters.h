// Small questions about text. None depends on the locale.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace graft::text {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsSpace(char c) { return c == ' ' || c == '\t'; }
constexpr bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

constexpr std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

// Whether it is UTF-8 with no zero byte, as a name in a model must be.
bool IsPlainText(std::string_view text);

// These know the cases of A to Z alone.
constexpr char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, Lower, Lower);
}
// What is left of a name when letter case and the spaces around it do not count.
std::string Folded(std::string_view name);

// For a message: in quotes, escaped, and cut short if long.
std::string Quote(std::string_view text);
// For a message: as it would be typed in a shell.
std::string AsTyped(std::string_view text);

}  // namespace graft::text
