// A file as lines of text, and errors that point into it. A line ends in LF, CRLF or CR.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "byte_source.h"
#include "characters.h"
#include "graft/detail/limits.h"

namespace graft::text {

// Bytes of the file.
struct Extent {
  int64_t begin = 0;
  int64_t end = 0;
};

// Whole lines in memory. The last has its line end, so a scan within a line needs no other bound.
struct Lines {
  std::string_view text;
  int64_t offset = 0;

  const char* begin() const { return text.data(); }
  const char* end() const { return text.data() + text.size(); }
  int64_t OffsetOf(const char* at) const { return offset + (at - begin()); }

  // The start of the line after the one that holds `at`.
  const char* NextLine(const char* at) const {
    while (!IsLineEnd(*at)) ++at;
    return at + (*at == '\r' && at + 1 != end() && at[1] == '\n' ? 2 : 1);
  }
};

// An error at a byte of the file. Only one that is reported has its line counted, so parsers
// carry no line numbers, and a parse that began in the wrong place fails cheaply.
struct Fault : Error {
  Fault(int64_t at, const std::string& message) : Error(message), offset(at) {}
  int64_t offset;
};

template <class... Args>
[[noreturn]] void Fail(int64_t offset, fmt::format_string<Args...> format, Args&&... args) {
  throw Fault(offset, fmt::format(format, std::forward<Args>(args)...));
}

class TextFile {
 public:
  // Throws if the file cannot be read, or is not plain text.
  TextFile(Context context, const MatrixRequest& request);

  const std::string& name() const { return name_; }
  // All but a byte-order mark, and white space at the end.
  Extent text() const { return text_; }

  // From the start of `wanted`, to the end of a line at or past the end of it. `limit` ends a line.
  // Throws if the last runs on for `most_spare` bytes past what is wanted.
  Lines ReadLines(Extent wanted, int64_t limit, std::string& buffer,
                  int64_t most_spare = kMaxLineBytes) const;

  // Without any of these characters at its end.
  Extent TrimEnd(Extent extent, std::string_view characters = " \r\n") const;
  Extent LastLine(Extent extent) const;

  void RequireUnchanged() const { bytes_->RequireUnchanged(); }

  // As "data.csv:41".
  std::string PlaceOf(int64_t offset) const;
  [[noreturn]] void Report(const Fault& fault) const;

 private:
  std::string Read(Extent extent) const;
  template <class Test>
  int64_t AfterLast(Extent extent, const Test& test) const;

  std::string name_;
  std::unique_ptr<ByteSource> bytes_;
  Extent text_;
};

}  // namespace graft::text
