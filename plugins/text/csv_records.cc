#include "csv_records.h"

namespace graft::text {

RecordReader::RecordReader(const Dialect& dialect, const Piece& piece)
    : dialect_(dialect),
      separator_(dialect.separator),
      lines_(piece.lines),
      at_(piece.start),
      record_(piece.start),
      stop_(piece.stop) {}

bool RecordReader::FindRecord() {
  const std::string& comment = dialect_.comment;
  for (; at_ < stop_; EndRecord()) {
    record_ = at_;
    if (!comment.empty() && std::string_view(at_, lines_.end()).starts_with(comment)) continue;
    int64_t cells = 1;
    const char* content = at_;
    for (;; ++content) {
      if (IsPadding(*content)) continue;
      if (content[0] == '"' && content[1] == '"' && content[2] != '"') {
        ++content;
      } else if (*content == separator_) {
        ++cells;
      } else {
        break;
      }
    }
    // With only one column, a blank line is a row whose cell is empty.
    if (!IsLineEnd(*content) || dialect_.width == 1) return true;
    const bool kept = dialect_.keeps_bare_rows && cells == dialect_.width;
    if (dialect_.keeps_bare_rows ? kept : cells > 1) ++bare_rows_;
    if (kept) return true;
  }
  return false;
}

std::string_view RecordReader::TakeQuoted() {
  const char* open = at_;
  const char* close = open + 1;
  bool verbatim = true;
  for (;; ++close) {
    if (close == lines_.end()) {
      throw Unfinished(lines_.OffsetOf(open),
                       "a quote opens here and never closes (close it; a cell may hold 16 MB)");
    }
    if (*close == '\r') verbatim = false;
    if (*close != '"') continue;
    if (close[1] != '"') break;
    verbatim = false;
    ++close;
  }
  for (at_ = close + 1; !EndsCell(*at_); ++at_) {
    if (IsSpace(*at_)) continue;
    Fail(lines_.OffsetOf(open),
         "a quote opens here and does not close at the end of its cell (close it, and write a "
         "quote within quotes as \"\")");
  }
  if (verbatim) return {open + 1, close};

  // Line ends become LF, so that a file's categories do not depend on where it was saved.
  unescaped_.clear();
  for (const char* at = open + 1; at != close; ++at) {
    unescaped_.push_back(*at == '\r' ? '\n' : *at);
    if (*at == '"' || (*at == '\r' && at[1] == '\n')) ++at;
  }
  return unescaped_;
}

void RecordReader::CheckRecord() {
  at_ = record_;
  int64_t cells = 0;
  do {
    TakeCell();
    ++cells;
  } while (NextCell());
  if (cells == dialect_.width) return;
  Fail(record_offset(), "the row has {} cell(s), but those above have {} ({})", cells,
       dialect_.width,
       cells > dialect_.width ? "a cell with the separator in it needs quotes"
                              : "give it a separator for each empty cell; if it is a closing "
                                "note, pass footer=yes");
}

Piece FromLikelyRecord(const Dialect& dialect, Piece piece) {
  constexpr int kMostTries = 32;
  for (int tries = 0; tries < kMostTries && piece.start < piece.stop; ++tries) {
    try {
      RecordReader records(dialect, piece);
      if (records.FindRecord()) records.CheckRecord();
      break;
    } catch (const Fault&) {
      piece.start = piece.lines.NextLine(piece.start);
    }
  }
  return piece;
}

}  // namespace graft::text
