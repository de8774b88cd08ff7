// The syntax of CSV: records, cells and quotes. All that depends on the dialect is here.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text_file.h"

namespace graft::text {

struct Cell {
  std::string_view text;  // without its quotes, or the spaces around it
  const char* at;         // its place in the file
};

// Consecutive rows of data.
struct Chunk {
  std::string_view text;
  int64_t first_row = 0;
  int64_t rows = 0;
};

class RecordReader {
 public:
  // `text` is whole records of the file. Each must have `width` cells, unless that is zero.
  RecordReader(const TextFile& file, std::string_view text, size_t width)
      : file_(file), at_(text.data()), end_(text.data() + text.size()), width_(width) {}

  // Passes over blank lines, and says whether a record follows.
  bool FindRecord();
  // The cells are valid until the next call.
  std::span<const Cell> ReadRecord();
  void SkipRecord();

  std::string_view rest() const { return {at_, end_}; }

 private:
  std::string_view ReadQuoted();

  const TextFile& file_;
  const char* at_;
  const char* end_;
  size_t width_;
  std::vector<Cell> cells_;
  std::deque<std::string> unescaped_;
};

struct CsvLayout {
  std::vector<std::string> header;
  std::vector<Chunk> chunks;
  int64_t rows = 0;
};

// Reads the header and finds the rows. Only a pass from the top can tell a newline in quotes from
// the end of a record, so this is serial; it looks inside no line that has no quote.
CsvLayout Survey(const TextFile& file);

// Where a row starts in the file, for a message.
const char* FindRow(const TextFile& file, const CsvLayout& layout, int64_t row);

}  // namespace graft::text
