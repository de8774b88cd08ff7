// A text file in memory, and errors that point into it.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "graft/base.h"

namespace graft::text {

class TextFile {
 public:
  // Throws if the file cannot be read, or is not plain text.
  explicit TextFile(std::string path);
  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;

  // Without a byte-order mark, or blank lines at either end. Unless empty, it ends in a newline, so
  // a scan within a line needs no other bound.
  std::string_view text() const { return text_; }
  const std::string& path() const { return path_; }

  // `at` points into text(). Lines are counted only here, so parsers need not carry them.
  template <class... Args>
  [[noreturn]] void Fail(const char* at, fmt::format_string<Args...> format, Args&&... args) const {
    FailAt(at, fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  [[noreturn]] void FailAt(const char* at, const std::string& message) const;

  std::string path_;
  std::string bytes_;
  std::string_view text_;
};

constexpr bool IsSpace(char c) { return c == ' ' || c == '\t' || c == '\r'; }

constexpr std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

bool IsUtf8(std::string_view text);
bool EqualsIgnoringCase(std::string_view a, std::string_view b);

// For a message: in quotes, escaped, and cut short if long.
std::string Quote(std::string_view text);

}  // namespace graft::text
