#include "csv_records.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "chunks.h"

namespace graft::text {
namespace {

constexpr char kSeparator = ',';
constexpr size_t kAbsent = std::string_view::npos;

bool EndsCell(char c) { return c == kSeparator || c == '\n'; }

const char* SkipSpaces(const char* at) {
  while (IsSpace(*at)) ++at;
  return at;
}

// A file in another dialect would otherwise pass for a single column of strings.
void CheckSeparator(const TextFile& file) {
  std::string unquoted;
  bool quoted = false;
  for (const char c : file.text()) {
    if (c == '\n' && !quoted) break;
    if (c == '"') quoted = !quoted;
    if (!quoted) unquoted.push_back(c);
  }
  constexpr std::pair<char, const char*> kOthers[] = {
      {';', "semicolons"}, {'\t', "tabs"}, {'|', "bars"}};
  for (const auto& [other, name] : kOthers) {
    if (unquoted.find(kSeparator) == kAbsent && Trim(unquoted).find(other) != kAbsent) {
      file.Fail(file.text().data(),
                "the columns are separated by {}, which is not supported yet (save the file with "
                "commas between cells and points in numbers)",
                name);
    }
  }
}

}  // namespace

bool RecordReader::FindRecord() {
  // With only one column, a blank line is a row whose cell is empty.
  while (at_ != end_ && width_ != 1 && *SkipSpaces(at_) == '\n') at_ = SkipSpaces(at_) + 1;
  return at_ != end_;
}

std::span<const Cell> RecordReader::ReadRecord() {
  cells_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  do {
    const char* start = at_ = SkipSpaces(at_);
    if (*start == '"') {
      cells_.push_back({ReadQuoted(), start});
    } else {
      const char* stop = start;
      while (!EndsCell(*stop)) ++stop;
      cells_.push_back({Trim({start, stop}), start});
      at_ = stop;
    }
  } while (*at_++ == kSeparator);

  if (width_ != 0 && cells_.size() != width_) {
    file_.Fail(cells_[0].at,
               "the row has {} cell(s), but the header has {} (the header must be the first line, "
               "and a cell with a comma in it needs quotes)",
               cells_.size(), width_);
  }
  return cells_;
}

std::string_view RecordReader::ReadQuoted() {
  const std::string_view rest = this->rest();
  bool escapes = false;
  size_t close = rest.find('"', 1);
  for (; close != kAbsent && rest[close + 1] == '"'; close = rest.find('"', close + 2)) {
    escapes = true;
  }
  if (close == kAbsent) file_.Fail(rest.data(), "a quote opens here and never closes");
  at_ = SkipSpaces(&rest[close + 1]);
  if (!EndsCell(*at_)) {
    file_.Fail(rest.data(),
               "a quote opens here and does not close at the end of its cell (close it, and write "
               "a quote within quotes as \"\")");
  }
  const std::string_view text = rest.substr(1, close - 1);
  if (!escapes) return text;
  std::string& plain = unescaped_.emplace_back();
  for (size_t i = 0; i < text.size(); i += text[i] == '"' ? 2 : 1) plain.push_back(text[i]);
  return plain;
}

void RecordReader::SkipRecord() {
  const std::string_view line = rest().substr(0, rest().find('\n') + 1);
  // A line too short for its cells fails now, before memory is set aside for them.
  if (line.size() < width_ || line.find('"') != kAbsent) {
    ReadRecord();
  } else {
    at_ += line.size();
  }
}

CsvLayout Survey(const TextFile& file) {
  if (file.text().empty()) {
    throw Error(file.path() + ": the file is empty (a CSV file starts with its columns' names)");
  }
  CheckSeparator(file);

  CsvLayout layout;
  RecordReader top(file, file.text(), 0);
  for (const Cell& cell : top.ReadRecord()) layout.header.emplace_back(cell.text);

  RecordReader body(file, top.rest(), layout.header.size());
  while (body.FindRecord()) {
    const char* start = body.rest().data();
    const int64_t first_row = layout.rows;
    for (; body.rest().data() - start < kChunkBytes && body.FindRecord(); ++layout.rows) {
      body.SkipRecord();
    }
    layout.chunks.push_back({{start, body.rest().data()}, first_row, layout.rows - first_row});
  }
  return layout;
}

const char* FindRow(const TextFile& file, const CsvLayout& layout, int64_t row) {
  const Chunk& chunk =
      *std::prev(std::ranges::upper_bound(layout.chunks, row, {}, &Chunk::first_row));
  RecordReader records(file, chunk.text, layout.header.size());
  for (int64_t at = chunk.first_row; records.FindRecord() && at < row; ++at) records.SkipRecord();
  return records.rest().data();
}

}  // namespace graft::text
