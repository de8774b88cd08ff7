#include "csv_layout.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <tuple>
#include <utility>

#include "notation.h"
#include "numbers.h"
#include "roles.h"

namespace graft::text {
namespace {

using Records = std::span<const Record>;
using Names = std::vector<std::string>;

constexpr size_t kMostTitleRows = 40;

bool CountsUp(std::span<const std::string> cells, int64_t from) {
  return std::ranges::all_of(cells, [&](auto& cell) { return cell == std::to_string(from++); });
}

// The first record as a name for each cell of the rest; or nothing if the widths disagree.
std::optional<Names> FitNames(Records records) {
  Names names = records[0].cells;
  const Records rows = records.subspan(1);
  if (rows.empty() || rows[0].width() == std::ssize(names)) return names;
  const int64_t width = rows[0].width();
  if (width != UsualWidth(rows)) return std::nullopt;

  // A separator may end the header alone, or the rows alone.
  while (std::ssize(names) > width && names.back().empty()) names.pop_back();
  while (std::ssize(names) < width && IsBlank(rows, std::ssize(names))) names.emplace_back();
  if (std::ssize(names) == width) return names;

  // R's write.table gives the column of row names no cell in the header.
  const bool quoted = records[0].starts_quoted && rows[0].starts_quoted;
  // Under one name, "1,5" and "2,7" may as well be numbers.
  const bool numbered =
      names.size() > 1 && rows.size() > 1 && CountsUp(Names{rows[0].cells[0], rows[1].cells[0]}, 1);
  if (std::ssize(names) + 1 != width || !(quoted || numbered)) return std::nullopt;
  names.emplace(names.begin());
  return names;
}

// How a record's cells compare with those below them.
struct Evidence {
  int64_t headings = 0;  // words above numbers
  int64_t numbers = 0;   // numbers above numbers, or above nothing
  int64_t repeats = 0;   // words that come again below
};

class HeaderFinder {
 public:
  HeaderFinder(const CsvOptions& options, std::span<const ColumnUse> uses)
      : notation_(options.missing), uses_(uses) {}

  // The number of records above the table. None are passed over unless a clear header follows.
  size_t CountTitles(Records records) const {
    const int64_t width = UsualWidth(records);
    size_t best = 0;
    std::pair<int64_t, int64_t> best_score;
    for (size_t top = 0; top < std::min(records.size(), kMostTitleRows); ++top) {
      const std::optional<Names> names = FitNames(records.subspan(top));
      if (!names || std::ssize(*names) != width) continue;
      const Evidence evidence = Weigh(*names, records.subspan(top + 1));
      const int64_t mentions = CountMentions(*names);
      const int64_t filled = width - std::ranges::count(*names, "");
      const bool mostly_filled = 2 * filled > width;
      const bool is_data = evidence.numbers > 0 && evidence.headings == 0;
      if (top > 0 && is_data && mostly_filled) break;
      // Names that the request knows count for most. A title has few cells.
      const std::pair score(mentions, filled);
      const bool clear = top == 0 || (!is_data && (mentions > 0 || evidence.headings > 0));
      if (clear && score > best_score) std::tie(best, best_score) = std::pair(top, score);
      if (filled == width && (mentions > 0 || is_data)) break;
    }
    return best;
  }

  // Whether the first record is a header. Throws if it may well be either.
  bool StartsWithHeader(Records records) const {
    const Names names = FitNames(records).value_or(records[0].cells);
    if (CountMentions(names) > 0) return true;
    const std::span<const std::string> cells = names;
    if (cells.size() > 2 && cells[0].empty() && CountsUp(cells.subspan(1), 0)) return true;

    const Evidence evidence = Weigh(names, records.subspan(1));
    const bool numbered = cells.size() > 2 && (CountsUp(cells, 0) || CountsUp(cells, 1));
    if (numbered || (evidence.headings > 0 && evidence.numbers > 0)) {
      Fail(records[0].extent.begin,
           "this row may be the columns' names, or data (pass header=yes or header=no)");
    }
    if (evidence.headings > 0 || evidence.numbers > 0) return evidence.headings > 0;
    return evidence.repeats == 0 || uses_.empty() || !std::ranges::all_of(uses_, IsByPosition);
  }

 private:
  static bool IsByPosition(const ColumnUse& use) { return AsPosition(use.name).has_value(); }

  // A "3" among the cells says nothing of the use "3", but a year is too large to be a position.
  int64_t CountMentions(const Names& names) const {
    std::set<std::string> folded;
    for (const std::string& name : names) folded.insert(Folded(name));
    const int64_t furthest = std::max<int64_t>(2 * std::ssize(names), 1000);
    return std::ranges::count_if(uses_, [&](const ColumnUse& use) {
      const std::optional<int64_t> position = AsPosition(use.name);
      return (!position || *position > furthest) && folded.contains(Folded(use.name));
    });
  }

  Evidence Weigh(const Names& names, Records below) const {
    constexpr size_t kMostRows = 100;
    below = below.first(std::min(below.size(), kMostRows));
    Evidence evidence;
    for (size_t column = 0; column < names.size(); ++column) {
      if (notation_.IsMissingNumber(names[column])) continue;
      int64_t lead = 0;  // of numbers over words
      bool repeats = false;
      for (const Record& row : below) {
        if (row.cells.size() != names.size()) continue;
        const std::string& cell = row.cells[column];
        if (!notation_.IsMissingNumber(cell)) lead += LooksLikeNumber(cell) ? 1 : -1;
        repeats |= cell == names[column];
      }
      if (LooksLikeNumber(names[column])) {
        if (lead >= 0) ++evidence.numbers;
      } else if (lead > 0) {
        ++evidence.headings;
      } else if (repeats) {
        ++evidence.repeats;
      }
    }
    return evidence;
  }

  Notation notation_;
  std::span<const ColumnUse> uses_;
};

// So near the top, the fault is more likely in the layout than in the row.
[[noreturn]] void RejectWidths(Records records, char separator, const CsvOptions& options) {
  if (separator == ',' && IsOneColumnOfDecimals(records)) {
    Fail(records[1].extent.begin,
         "the comma may be a decimal mark, or part two cells (pass decimal=comma; or give the "
         "header a name for each column)");
  }
  Fail(records[1].extent.begin,
       "the row has {} cell(s), but the one above has {} (if that is a title, pass skip_rows={}; "
       "if the separator is not {}, pass separator=; or else give both rows a cell for each "
       "column, row names included)",
       records[1].width(), records[0].width(), options.skip_rows + 1, NameOfSeparator(separator));
}

// A row of totals would pass for data, so it is an error until `footer` says which it is.
Extent WithoutFooter(const TextFile& file, const CsvLayout& layout, const std::string& footer) {
  constexpr std::string_view kTotals[] = {"total", "totals", "grand total", "sum"};
  const std::string blanks = std::string(" \t\r\n") + layout.dialect.separator;
  const Extent last = file.LastLine(file.TrimEnd(layout.body, blanks));
  if (footer == "yes") return file.TrimEnd({layout.body.begin, last.begin});
  if (footer == "no" || layout.dialect.width == 1) return layout.body;

  std::string buffer;
  std::string_view word = file.ReadLines({last.begin, last.begin + 1}, last.end, buffer).text;
  word.remove_prefix(std::min(word.find_first_not_of(blanks + '"'), word.size()));
  word = Trim(word.substr(0, word.find_first_of(std::string("\":(\n") + layout.dialect.separator)));
  if (std::ranges::count(kTotals, Folded(word)) == 0) return layout.body;
  Fail(last.begin,
       "the last row starts with {}, as a row of totals does (pass footer=yes to leave it out, or "
       "footer=no if it is data)",
       Quote(word));
}

// A spreadsheet saves a blank row as pandas saves one of missing values. With no label it is of no
// use, but predictions must line up with their rows.
bool KeepsBareRows(const CsvOptions& options, std::span<const ColumnUse> uses) {
  if (options.empty_rows != "auto") return options.empty_rows == "keep";
  return std::ranges::none_of(uses, IsLabel, &ColumnUse::role) &&
         std::ranges::none_of(uses, IsBound, &ColumnUse::role);
}

}  // namespace

CsvLayout FindLayout(Context context, const TextFile& file, const CsvOptions& options,
                     std::span<const ColumnUse> uses) {
  const Sample sample = TakeSample(file, options);
  const HeaderFinder finder(options, uses);
  const size_t titles = options.header == "no" ? 0 : finder.CountTitles(sample.records);
  const Records records = Records(sample.records).subspan(titles);

  CsvLayout layout{.dialect = sample.dialect, .top = records[0].extent.begin};
  layout.has_header =
      options.header == "auto" ? finder.StartsWithHeader(records) : options.header == "yes";
  if (layout.has_header) {
    layout.names = FitNames(records).value_or(records[0].cells);
  } else {
    for (int64_t i = 1; i <= records[0].width(); ++i) layout.names.push_back(std::to_string(i));
  }
  const int64_t width = layout.dialect.width = std::ssize(layout.names);
  const int64_t end = file.text().end;
  layout.body = {std::min(layout.has_header ? records[0].extent.end : layout.top, end), end};
  if (!layout.has_header && titles == 0 && width > 1) layout.body.begin = sample.begin;
  layout.dialect.keeps_bare_rows = KeepsBareRows(options, uses);
  layout.body = WithoutFooter(file, layout, options.footer);

  const auto in_body = [&](const Record& record) {
    return record.extent.begin >= layout.body.begin && record.extent.begin < layout.body.end;
  };
  if (records.size() > 1 && in_body(records[1]) && records[1].width() != width &&
      UsualWidth(records.subspan(1)) != width) {
    RejectWidths(records, layout.dialect.separator, options);
  }
  for (const Record& record : records) {
    if (in_body(record) && record.width() == width) layout.sample.push_back(record);
  }

  if (layout.names[0] != records[0].cells[0] && layout.has_header) {
    context.Warn(file.PlaceOf(layout.top) +
                 ": the header is a cell short, so the first column is taken as R's row names (if "
                 "it is not, add the name that is missing)");
  }
  if (titles > 0) {
    context.Info(file.PlaceOf(layout.top) +
                 ": this is the header; the lines above are passed over");
  } else if (!layout.has_header && options.header == "auto") {
    context.Info(fmt::format("{}: there is no header, so the columns go by position, from 1 to {}",
                             file.name(), width));
  }
  return layout;
}

std::optional<int64_t> AsPosition(std::string_view name) {
  int32_t position = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), position);
  if (error != std::errc() || end != name.data() + name.size()) return std::nullopt;
  return position;
}

bool IsBlank(std::span<const Record> records, int64_t column) {
  return std::ranges::all_of(records, [&](const Record& record) {
    return column >= record.width() || record.cells[column].empty();
  });
}

}  // namespace graft::text
