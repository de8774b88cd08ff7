#include "csv_checks.h"

#include <algorithm>
#include <cmath>

#include "graft/detail/limits.h"
#include "numbers.h"

namespace graft::text {
namespace {

int64_t MostWords(const Field& field) {
  return field.role == Role::kFeature ? kMaxCategories : kMaxCodes;
}

std::string WayOutOfWord(const Notation& notation, const Field& field, std::string_view word) {
  const bool by_comma = notation.decimal_mark() == ',';
  if (word == field.name) return "remove the row, which repeats the header";
  std::string way = "fix the cell";
  if (ParseNumber(word, by_comma ? '.' : ',')) {
    way = by_comma ? "the decimal mark is a comma: write numbers plainly, as in -1234,5, or pass "
                     "decimal=point"
                   : "write numbers plainly, as in -1234.5, or pass decimal=comma if that is the "
                     "decimal mark";
  } else if (IsFormattedNumber(word)) {
    way = fmt::format("write numbers plainly, as in -1234{}5", notation.decimal_mark());
  } else if (MayBeMissing(field.role) && std::ranges::none_of(word, IsDigit)) {
    way += ", or pass missing=" + AsTyped(notation.missing() + "," + std::string(word));
  }
  return IsUndecided(field.role) ? way + ", or pass --categorical " + AsTyped(field.name) : way;
}

}  // namespace

void RejectCell(const Notation& notation, const Field& field, const Cell& cell) {
  const std::string name = Quote(field.name);
  const std::optional<float> number = notation.AsNumber(cell.text);
  if (!number) {
    Fail(cell.offset, "column {}: {} is not a number ({})", name, Quote(cell.text),
         WayOutOfWord(notation, field, cell.text));
  }
  if (!std::isnan(*number)) {
    Fail(cell.offset, "column {}: the {} {} is not finite (fix the cell, or remove the row)", name,
         Noun(field.role), Quote(cell.text));
  }
  const bool may_be_class =
      field.strings && notation.IsMissingWord(cell.text) && !cell.text.empty();
  Fail(cell.offset, "column {}: the {} is {} (fill it in, or remove the row{})", name,
       Noun(field.role), cell.text.empty() ? "empty" : "missing: " + Quote(cell.text),
       may_be_class ? "; if it is a class, pass missing=none" : "");
}

// Words are mistakes if numbers fill as many cells, or are as varied; or if every word is a
// number in some local format.
std::optional<Cell> FindStray(const Notation& notation, const Field& field, int64_t rows) {
  const Tally& tally = field.tally;
  if (IsText(field.role) || tally.words == 0) return std::nullopt;
  const int64_t numbers = rows - tally.missing - tally.words;
  if (!field.strings) {
    if (numbers < tally.words) return std::nullopt;
    return Cell{tally.first_word, tally.first_word_offset};
  }

  const Word* first = nullptr;
  const Word* first_missing = nullptr;
  int64_t lead = 0;  // of distinct numbers over distinct words
  bool all_formatted = true;
  for (const Word* word : field.words.by_code()) {
    if (word->is_number) {
      ++lead;
    } else if (notation.IsMissingNumber(word->text)) {
      if (first_missing == nullptr) first_missing = word;
    } else {
      if (first == nullptr) first = word;
      --lead;
      all_formatted = all_formatted && IsFormattedNumber(word->text) && !LooksLikeDate(word->text);
    }
  }
  // Only a label has no other word: in a feature, "None" among numbers is missing.
  const bool stray =
      first != nullptr ? numbers >= tally.words || lead >= 0 || all_formatted : numbers > 0;
  if (first == nullptr) first = first_missing;
  return stray && first != nullptr ? std::optional(Cell{first->text, first->first}) : std::nullopt;
}

void CheckHeaderComesOnce(std::span<const Field> fields) {
  const auto holds_its_name = [](const Field& field) { return field.words.Find(field.name); };
  if (fields.size() < 2 || !std::ranges::all_of(fields, holds_its_name)) return;
  Fail(holds_its_name(fields[0])->first, "this row repeats the header (remove it)");
}

bool HasTooManyWords(const Field& field) { return field.words.size() > MostWords(field); }

void CheckWords(const Field& field, int64_t top) {
  for (const Word* word : field.words.by_code()) {
    if (IsPlainText(word->text)) continue;
    Fail(word->first, "column {}: {} is not UTF-8 text (save the file as UTF-8)", Quote(field.name),
         Quote(word->text));
  }
  if (!HasTooManyWords(field)) return;
  Fail(top, "column {} has over {} different strings, such as {}: too many for {}",
       Quote(field.name), MostWords(field), Quote(field.words.by_code()[0]->text),
       IsFeature(field.role)
           ? fmt::format("categories (make it numbers, or pass --ignore {})", AsTyped(field.name))
           : fmt::format("{}s", Noun(field.role)));
}

std::optional<std::string> DoubtCategories(const Field& field) {
  constexpr int64_t kFew = 50;
  const std::vector<const Word*>& words = field.words.by_code();
  if (!IsUndecided(field.role) || words.empty()) return std::nullopt;
  const std::string_view unit = UnitOf(words[0]->text);
  const auto has_unit = [&](const Word* word) { return UnitOf(word->text) == unit; };

  std::string doubt;
  std::string_view example = words[0]->text;
  if (2 * std::ranges::count_if(words, LooksLikeDate, &Word::text) > std::ssize(words)) {
    doubt = "that look like dates or times";
  } else if (!unit.empty() && words.size() > 1 && std::ranges::all_of(words, has_unit)) {
    doubt = "that look like numbers with a unit";
  } else if (std::ssize(words) > kFew && 2 * std::ssize(words) > field.tally.words) {
    doubt = fmt::format("in only {} rows", field.tally.words);
  } else if (const auto number = std::ranges::find_if(words, &Word::is_number);
             number != words.end()) {
    doubt = "that mix words with numbers";
    example = (*number)->text;
  } else {
    return std::nullopt;
  }
  const bool label = IsLabel(field.role);
  return fmt::format(
      "column {} is read as {} {} {}, such as {} (make it numbers{}; or pass --categorical {} if "
      "that is meant)",
      Quote(field.name), words.size(), label ? "classes" : "categories", doubt, Quote(example),
      label ? "" : ", or pass --ignore " + AsTyped(field.name), AsTyped(field.name));
}

}  // namespace graft::text
