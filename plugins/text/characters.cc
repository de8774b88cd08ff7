#include "characters.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace graft::text {

bool IsPlainText(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char* at = text.data(); at != text.data() + text.size();) {
    const utf::code_point code = utf::utf_traits<char>::decode(at, text.data() + text.size());
    if (code == 0 || code == utf::illegal || code == utf::incomplete) return false;
  }
  return true;
}

std::string Folded(std::string_view name) {
  std::string folded(Trim(name));
  std::ranges::transform(folded, folded.begin(), Lower);
  return folded;
}

std::string Quote(std::string_view text) {
  constexpr size_t kLongest = 60;
  return fmt::format("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

std::string AsTyped(std::string_view text) {
  const bool plain = text.find_first_of(" \t\n\"'\\<>[](){}$&|;*?#~!`") == std::string_view::npos;
  if (plain) return std::string(text);
  // A control character is shown by its escape, which a shell takes only within $'...'.
  const bool controls = std::ranges::any_of(text, [](unsigned char c) { return c < ' '; });
  std::string typed = controls ? "$'" : "'";
  for (const unsigned char c : text) {
    if (controls && (c < ' ' || c == '\\' || c == '\'')) {
      typed += fmt::format("\\x{:02x}", c);
    } else {
      typed += c == '\'' ? R"('\'')" : std::string(1, static_cast<char>(c));
    }
  }
  return typed + '\'';
}

}  // namespace graft::text
