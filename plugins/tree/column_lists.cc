#include "tree/column_lists.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

#include "graft/detail/parse_number.h"

namespace graft::tree {
namespace {

constexpr std::string_view kOpening = "[({";
constexpr std::string_view kClosing = "])}";
constexpr std::string_view kSpaces = " \t\r\n";

class Reader {
 public:
  Reader(const char* parameter, std::string_view text, std::span<const Column> columns)
      : parameter_(parameter), text_(text), rest_(text), columns_(columns) {}

  [[noreturn]] void Fail(const std::string& cause) const {
    throw Error(std::string(parameter_) + "=" + std::string(text_) + ": " + cause);
  }

  // Skips the next mark, if it is one of these.
  bool Take(std::string_view marks) {
    if (AtEnd() || marks.find(rest_.front()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // Calls read_item for each item of a list. The whole text is one, even with no brackets.
  template <class ReadItem>
  void List(bool whole, const ReadItem& read_item) {
    const bool bracketed = Take(kOpening);
    if (!bracketed && !whole) Expected("a list in brackets");
    const auto ends = [&] { return bracketed ? Take(kClosing) : AtEnd(); };
    while (!ends()) {
      read_item();
      if (Take(",")) continue;
      if (ends()) break;
      Expected(bracketed ? "a comma or a closing bracket" : "a comma");
    }
    if (whole && !AtEnd()) Expected("the end");
  }

  std::string_view Word() {
    if (AtEnd()) Expected("more");
    const bool quoted = rest_.front() == '"' || rest_.front() == '\'';
    const size_t end = quoted ? rest_.find(rest_.front(), 1)
                              : std::min(rest_.find_first_of("[](){},:"), rest_.size());
    if (end == 0 || end == std::string_view::npos)
      Expected(quoted ? "a closed quote" : "a name or a number");
    const std::string_view word = rest_.substr(0, end);
    rest_.remove_prefix(end + (quoted ? 1 : 0));
    return quoted ? word.substr(1) : word.substr(0, word.find_last_not_of(kSpaces) + 1);
  }

  double Number(std::string_view word) const {
    const std::optional<double> number = ParseNumber<double>(word);
    if (!number || !std::isfinite(*number)) Fail('"' + std::string(word) + "\" is not a number");
    return *number;
  }

  // A name comes before a position that is spelled the same.
  int32_t Place(std::string_view word) const {
    const auto named = std::ranges::find(columns_, word, &Column::name);
    if (named != columns_.end() && !word.empty())
      return static_cast<int32_t>(named - columns_.begin());
    const std::optional<int32_t> position = ParseNumber<int32_t>(word);
    if (!position) Fail("no feature is named \"" + std::string(word) + '"');
    if (*position < 0 || *position >= std::ssize(columns_)) {
      Fail("there is no feature " + std::string(word) + ": they run from 0 to " +
           std::to_string(columns_.size() - 1));
    }
    return *position;
  }

 private:
  bool AtEnd() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kSpaces), rest_.size()));
    return rest_.empty();
  }

  [[noreturn]] void Expected(const std::string& what) const {
    Fail("expected " + what + " at character " + std::to_string(text_.size() - rest_.size() + 1));
  }

  const char* parameter_;
  std::string_view text_;
  std::string_view rest_;
  std::span<const Column> columns_;
};

}  // namespace

std::vector<double> ReadColumnNumbers(const char* parameter, const std::string& text,
                                      std::span<const Column> columns, double others) {
  if (text.empty()) return {};
  Reader reader(parameter, text, columns);
  std::vector<std::optional<double>> given(columns.size());
  size_t next = 0;
  reader.List(true, [&] {
    const std::string_view first = reader.Word();
    const bool keyed = reader.Take(":");
    const size_t place = keyed ? reader.Place(first) : next++;
    if (place == columns.size())
      reader.Fail("there are only " + std::to_string(place) + " features");
    if (given[place]) reader.Fail("feature " + std::to_string(place) + " is given twice");
    given[place] = reader.Number(keyed ? reader.Word() : first);
  });
  if (std::ranges::count(given, std::optional<double>()) == std::ssize(given)) return {};
  std::vector<double> numbers(given.size());
  std::ranges::transform(given, numbers.begin(),
                         [&](auto number) { return number.value_or(others); });
  return numbers;
}

std::vector<std::vector<int32_t>> ReadColumnSets(const char* parameter, const std::string& text,
                                                 std::span<const Column> columns) {
  Reader reader(parameter, text, columns);
  std::vector<std::vector<int32_t>> sets;
  reader.List(true, [&] {
    std::vector<int32_t>& set = sets.emplace_back();
    reader.List(false, [&] { set.push_back(reader.Place(reader.Word())); });
  });
  return sets;
}

}  // namespace graft::tree
