// The syntax of CSV: records, cells and quotes.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "pieces.h"
#include "text_file.h"

namespace graft::text {

struct Dialect {
  char separator = ',';  // a space stands for any run of them
  std::string comment = {};
  int64_t width = 0;             // the cells in a record; 0 while that is unknown
  bool keeps_bare_rows = false;  // whether separators alone make a record, if it has that width
};

struct Cell {
  std::string_view text;  // without its quotes, or the spaces around it
  int64_t offset = 0;
  bool quoted = false;
};

// A cursor. For each record: FindRecord; take a cell, and another while NextCell; then EndRecord.
class RecordReader {
 public:
  RecordReader(const Dialect& dialect, const Piece& piece);

  // Passes over comments and blank lines, and says whether a record of the piece follows.
  bool FindRecord();

  // The cell is valid until another is taken.
  Cell TakeCell() {
    while (IsPadding(*at_)) ++at_;
    const char* start = at_;
    if (*start == '"') return {TakeQuoted(), lines_.OffsetOf(start), true};
    const char* stop = start;
    while (!EndsCell(*stop)) ++stop;
    at_ = stop;
    while (stop != start && IsSpace(stop[-1])) --stop;
    return {{start, stop}, lines_.OffsetOf(start)};
  }

  // Takes the cell only if it is a bare, finite number: by far the commonest, and so not scanned
  // for its end first.
  bool TakeNumber(float& number) {
    const auto [stop, error] = std::from_chars(at_, lines_.end(), number);
    if (error != std::errc() || !EndsCell(*stop) || !std::isfinite(number)) return false;
    at_ = stop;
    return true;
  }

  bool NextCell() {
    if (*at_ != separator_) return false;
    ++at_;
    while (IsPadding(*at_)) ++at_;
    return separator_ != ' ' || !IsLineEnd(*at_);
  }

  void EndRecord() { at_ = lines_.NextLine(at_); }

  // Goes through the current record from its start, and throws unless it has the dialect's width.
  void CheckRecord();

  int64_t offset() const { return lines_.OffsetOf(at_); }
  int64_t record_offset() const { return lines_.OffsetOf(record_); }
  // The rows of separators alone that it has kept, or if the dialect keeps none, passed over.
  int64_t bare_rows() const { return bare_rows_; }

 private:
  bool EndsCell(char c) const { return c == separator_ || IsLineEnd(c); }
  bool IsPadding(char c) const { return c == ' ' || (c == '\t' && separator_ != '\t'); }
  std::string_view TakeQuoted();

  const Dialect& dialect_;
  char separator_;
  Lines lines_;
  const char* at_;
  const char* record_;
  const char* stop_;
  int64_t bare_rows_ = 0;
  std::string unescaped_;
};

// The piece from the first of its lines that reads well as the start of a record.
Piece FromLikelyRecord(const Dialect& dialect, Piece piece);

}  // namespace graft::text
