#include "csv_sample.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "numbers.h"

namespace graft::text {
namespace {

struct Separator {
  char character;
  std::string_view name;
};
constexpr Separator kSeparators[] = {
    {',', "comma"}, {';', "semicolon"}, {'\t', "tab"}, {'|', "bar"}, {' ', "space"}};

bool CanSeparate(char c) {
  return !IsDigit(c) && std::string_view("+-.eE\"\r\n").find(c) == std::string_view::npos;
}

std::optional<char> GivenSeparator(const std::string& given) {
  if (given == "auto") return std::nullopt;
  if (given == "\\t") return '\t';
  for (const auto& [character, name] : kSeparators) {
    if (given == name) return character;
  }
  if (given.size() == 1 && CanSeparate(given[0])) return given[0];
  throw Error(fmt::format(
      "separator={}: give comma, semicolon, tab, bar, space, or one character that is no part of a "
      "number",
      AsTyped(given)));
}

// Enough lines to judge by, even where they are long.
Piece ReadTop(const TextFile& file, Extent text, std::string& buffer) {
  for (int64_t bytes = 64 << 10;; bytes *= 4) {
    const Lines lines = file.ReadLines({text.begin, text.begin + bytes}, text.end, buffer);
    const int64_t enough = bytes < (1 << 20) ? 64 : 4;
    if (text.begin + bytes >= text.end || std::ranges::count_if(lines.text, IsLineEnd) >= enough) {
      return {lines, lines.begin(), lines.end(), false};
    }
  }
}

Extent SkipLines(const TextFile& file, Extent text, int64_t count) {
  std::string buffer;
  while (count > 0 && text.begin < text.end) {
    Piece top = ReadTop(file, text, buffer);
    for (; count > 0 && top.start != top.stop; --count) top.start = top.lines.NextLine(top.start);
    text.begin = std::min(top.lines.OffsetOf(top.start), text.end);
  }
  return text;
}

// Excel's first line, as in "sep=;".
std::optional<char> TakeSeparatorLine(Piece& top) {
  const char* next = top.lines.NextLine(top.start);
  std::string_view line(top.start, std::find_if(top.start, next, IsLineEnd));
  if (line.size() > 2 && line.starts_with('"')) line = line.substr(1, line.size() - 2);
  if (line.size() != 5 || !EqualsIgnoringCase(line.substr(0, 4), "sep=")) return std::nullopt;
  if (!CanSeparate(line.back())) return std::nullopt;
  top.start = next;
  return line.back();
}

Sample Split(const Piece& top, const Dialect& dialect) {
  constexpr size_t kMostRecords = 1000;
  Sample sample{dialect};
  RecordReader reader(dialect, top);
  try {
    while (sample.records.size() < kMostRecords && reader.FindRecord()) {
      Record record{{reader.offset()}};
      do {
        const Cell cell = reader.TakeCell();
        if (record.cells.empty()) record.starts_quoted = cell.quoted;
        record.cells.emplace_back(cell.text);
      } while (reader.NextCell());
      reader.EndRecord();
      record.extent.end = reader.offset();
      sample.records.push_back(std::move(record));
    }
  } catch (const Fault& fault) {
    sample.fault = fault;
  }
  return sample;
}

// How well the records make a table: first the number that have one width, and then the share of
// numbers in the last of those. Zero if the separator seems only to turn up in some cells.
std::pair<int64_t, double> Score(const Sample& sample) {
  const std::vector<Record>& records = sample.records;
  const int64_t width = UsualWidth(records);
  if (width == 1) return {};
  const int64_t alike = std::ranges::count(records, width, &Record::width);
  const bool below_title =
      alike > 1 && (records.back().width() == width || 2 * alike > std::ssize(records));
  if (records[0].width() == 1 && !below_title) return {};
  const Record& last = *std::ranges::find(records.rbegin(), records.rend(), width, &Record::width);
  const int64_t numbers = std::ranges::count_if(last.cells, LooksLikeNumber);
  // Names and categories hold spaces too often for a space to part anything but numbers, or
  // the quoted cells of R's write.table.
  if (sample.dialect.separator == ' ' && numbers < width && !records[0].starts_quoted) return {};
  return {alike, static_cast<double>(numbers) / static_cast<double>(width)};
}

// As in "1 3:0.5" or "1 qid:7".
bool StartsAsLibsvm(const Record& record) {
  const std::string_view line = record.cells[0];
  const size_t space = std::min(line.find(' '), line.size());
  const std::string_view rest = Trim(line.substr(space));
  const std::string_view index = rest.substr(0, rest.find(':'));
  return ParseNumber(line.substr(0, std::min(space, line.find(':')))) && index != rest &&
         (index == "qid" || ParseNumber(index));
}

Sample SplitByBestSeparator(const Piece& top, const CsvOptions& options) {
  const std::string& comment = options.comment;
  Sample best = Split(top, {',', comment});
  if (options.decimal == "comma" && IsOneColumnOfDecimals(best.records)) {
    return Split(top, {';', comment});
  }
  auto best_score = Score(best);
  std::optional<char> rival;
  for (const Separator& separator : std::span(kSeparators).subspan(1)) {
    if (separator.character == ' ' && best_score.first > 0) continue;
    Sample sample = Split(top, {separator.character, comment});
    const auto score = Score(sample);
    if (score.first > 0 && score == best_score) rival = separator.character;
    if (score <= best_score) continue;
    best = std::move(sample);
    best_score = score;
    rival.reset();
  }
  if (best_score.first == 0 && !best.records.empty() && StartsAsLibsvm(best.records.back())) {
    Fail(
        best.records.back().extent.begin,
        "this looks like a line of LIBSVM (pass --format libsvm; or separator=comma if it is CSV)");
  }
  if (rival) {
    Fail(best.records[0].extent.begin,
         "the cells may be separated in two ways (pass separator={} or separator={})",
         NameOfSeparator(best.dialect.separator), NameOfSeparator(*rival));
  }
  return best;
}

}  // namespace

Sample TakeSample(const TextFile& file, const CsvOptions& options) {
  std::optional<char> separator = GivenSeparator(options.separator);
  Extent text = SkipLines(file, file.text(), options.skip_rows);
  std::string buffer;
  std::optional<int64_t> begin;
  while (text.begin < text.end) {
    Piece top = ReadTop(file, text, buffer);
    if (const std::optional<char> stated = TakeSeparatorLine(top); !separator) separator = stated;
    Sample sample =
        separator ? Split(top, {*separator, options.comment}) : SplitByBestSeparator(top, options);
    if (!begin) begin = top.lines.OffsetOf(top.start);
    sample.begin = *begin;
    if (!sample.records.empty()) return sample;
    if (sample.fault) throw Fault(*sample.fault);
    text.begin = top.lines.OffsetOf(top.stop);  // It was all comments.
  }
  throw Error(file.name() + (options.skip_rows > 0 ? ": skip_rows leaves nothing of the file"
                                                   : ": the file is empty"));
}

int64_t UsualWidth(std::span<const Record> records) {
  std::map<int64_t, int64_t> counts;
  std::pair<int64_t, int64_t> best = {0, 1};
  for (const Record& record : records) {
    if (record.width() > 1) best = std::max(best, {++counts[record.width()], record.width()});
  }
  return best.second;
}

bool IsOneColumnOfDecimals(std::span<const Record> records) {
  return std::ranges::all_of(
             records,
             [](const Record& record) {
               const std::vector<std::string>& cells = record.cells;
               return cells.size() == 1 ||
                      (cells.size() == 2 && ParseNumber(cells[0] + ',' + cells[1], ','));
             }) &&
         UsualWidth(records) == 2;
}

std::string NameOfSeparator(char separator) {
  const auto* known = std::ranges::find(kSeparators, separator, &Separator::character);
  return known != std::end(kSeparators) ? std::string(known->name) : AsTyped({&separator, 1});
}

}  // namespace graft::text
