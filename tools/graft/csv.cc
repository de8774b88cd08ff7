#include "csv.h"

#include <algorithm>
#include <charconv>

namespace graft::command {
namespace {

// A lone sign, or a number that has one, runs nothing.
bool IsFormula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.size() < 2 || text.find_first_of("=+-@") != 0) return false;
  double number = 0;
  const bool is_number = std::from_chars(text.begin() + 1, text.end(), number).ptr == text.end();
  return !is_number || text.find_first_of("+-") != 0 || text.find_first_of(".0123456789") != 1;
}

}  // namespace

std::string CsvCell(std::string_view text, bool verbatim) {
  std::string cell(!verbatim && IsFormula(text) ? "'" : "");
  cell += text;
  // Some spreadsheets split at semicolons or tabs.
  const bool plain = !cell.empty() && cell.find_first_of(",;\t\"\r\n") == std::string::npos &&
                     cell.front() != ' ' && cell.back() != ' ';
  if (plain) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace graft::command
