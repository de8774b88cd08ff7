#pragma once

#include <string>
#include <string_view>

namespace graft::command {

// In quotes if a reader would otherwise split or trim it.
inline std::string CsvCell(std::string_view text) {
  const bool plain = !text.empty() && text.find_first_of(",\"\r\n") == std::string_view::npos &&
                     text.find_first_of(" \t") != 0 && text.find_last_of(" \t") != text.size() - 1;
  if (plain) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace graft::command
