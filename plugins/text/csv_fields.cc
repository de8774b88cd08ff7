#include "csv_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "numbers.h"
#include "roles.h"

namespace graft::text {
namespace {

constexpr int64_t kMaxWords = 1 << 24;  // a float holds every whole number up to this

[[noreturn]] void RejectAbsent(const TextFile& file, std::span<const std::string> header,
                               const std::string& wanted) {
  constexpr size_t kMostListed = 30;
  std::vector<std::string> listed;
  for (const std::string& name : header) {
    if (EqualsIgnoringCase(name, wanted)) {
      file.Fail(file.text().data(), "no column is named {} (did you mean {}?)", Quote(wanted),
                Quote(name));
    }
    if (listed.size() < kMostListed) listed.push_back(Quote(name));
  }
  if (header.size() > kMostListed) {
    listed.push_back(fmt::format("and {} more", header.size() - kMostListed));
  }
  file.Fail(file.text().data(), "no column is named {} (the header has {})", Quote(wanted),
            fmt::join(listed, ", "));
}

struct Choice {
  Role role;
  size_t use;  // the first in the request to name the column, or the number of uses if none does
};

std::vector<Choice> ChooseRoles(const TextFile& file, std::span<const std::string> header,
                                const MatrixRequest& request) {
  const char* top = file.text().data();
  std::map<std::string_view, size_t> positions;
  for (size_t i = 0; i < header.size(); ++i) {
    if (!IsUtf8(header[i])) {
      file.Fail(top, "the name {} is not UTF-8 (save the file as UTF-8)", Quote(header[i]));
    }
    if (!header[i].empty() && !positions.emplace(header[i], i).second) {
      file.Fail(top,
                "columns {} and {} are both named {} (the first line must give each its own name)",
                positions[header[i]] + 1, i + 1, Quote(header[i]));
    }
  }

  const size_t unused = request.uses.size();
  std::vector<Choice> choices(header.size(), {request.other_role, unused});
  for (size_t i = 0; i < request.uses.size(); ++i) {
    const ColumnUse& use = request.uses[i];
    const auto found = positions.find(use.name);
    if (found == positions.end()) {
      if (use.optional) continue;
      RejectAbsent(file, header, use.name);
    }
    Choice& choice = choices[found->second];
    if (choice.use == unused) choice = {use.role, i};
    if (choice.role != use.role) {
      file.Fail(top, "column {} is given two different uses (choose one)", Quote(use.name));
    }
  }

  if (std::ranges::all_of(choices, [&](const Choice& choice) { return choice.use == unused; }) &&
      std::ranges::all_of(header, [](const auto& name) { return ParseNumber(name).has_value(); })) {
    file.Fail(top, "the first line holds only numbers (add a header that names the columns)");
  }
  return choices;
}

// As it would be typed in a shell.
std::string Option(std::string_view option, const std::string& name) {
  const bool plain = name.find_first_of(" \t\n\"'\\<>[](){}$&|;*?#~!`") == std::string::npos;
  return fmt::format("{} {}", option, plain ? name : fmt::format("{:?}", name));
}

// Words among numbers are mistakes, not categories: so if numbers are at least as many as words,
// or if every word is a number in some local format. Returns the first mistake.
const Word* FindStray(std::span<const Word> words) {
  int64_t numbers = 0;
  int64_t others = 0;
  bool all_formatted = true;
  const Word* first_other = nullptr;
  const Word* first_missing = nullptr;
  const auto keep_earlier = [](const Word*& kept, const Word& word) {
    if (kept == nullptr || word.first < kept->first) kept = &word;
  };
  for (const Word& word : words) {
    const std::optional<float> number = ParseNumber(word.text);
    if (number ? std::isnan(*number) : SpellsMissing(word.text)) {
      keep_earlier(first_missing, word);
    } else if (number) {
      numbers += word.count;
    } else {
      others += word.count;
      all_formatted = all_formatted && IsFormattedNumber(word.text);
      keep_earlier(first_other, word);
    }
  }
  // Only a label gets here for want of a number: in a feature, "NA" among numbers is missing.
  if (others == 0) return numbers > 0 ? first_missing : nullptr;
  return numbers >= others || all_formatted ? first_other : nullptr;
}

// Dates, times and identifiers make legal categories, but seldom intended ones.
void WarnIfUnlikeCategories(const Context& context, const TextFile& file, const Field& field,
                            std::span<const Word> words) {
  constexpr int64_t kFew = 50;
  if (std::ssize(words) <= kFew || 2 * std::ssize(words) <= field.values.rows()) return;
  context.Warn(fmt::format(
      "{}: column {} is read as {} categories, such as {}, in only {} rows (make it numbers, or "
      "pass "
      "{}; or pass {} if that is meant)",
      file.path(), Quote(field.name), words.size(), Quote(words[0].text), field.values.rows(),
      Option("--ignore", field.name), Option("--categorical", field.name)));
}

void CheckCounts(const TextFile& file, std::span<const Field> fields) {
  const auto count = [&](Role role) { return std::ranges::count(fields, role, &Field::role); };
  for (const Role role : {Role::kWeight, Role::kQuery, Role::kLowerBound, Role::kUpperBound}) {
    if (count(role) <= 1) continue;
    file.Fail(file.text().data(), "several columns are given as the {}s (choose one)", Noun(role));
  }
  if (count(Role::kLowerBound) != count(Role::kUpperBound)) {
    file.Fail(file.text().data(), "column {} is given as one bound of the labels (give both)",
              Quote(std::ranges::find_if(fields, &Field::IsBound)->name));
  }
}

}  // namespace

std::vector<Field> ChooseFields(const TextFile& file, std::span<const std::string> header,
                                const MatrixRequest& request) {
  const std::vector<Choice> choices = ChooseRoles(file, header, request);
  std::vector<Field> fields;
  for (size_t i = 0; i < header.size(); ++i) {
    const Role role = choices[i].role;
    if (role == Role::kIgnored) continue;
    if (header[i].empty()) {
      file.Fail(file.text().data(),
                "column {} has no name (name it or remove it; the header must be the first line)",
                i + 1);
    }
    Field& field = fields.emplace_back(Field{header[i], role, i});
    field.strings = field.IsText();
  }
  CheckCounts(file, fields);
  std::ranges::stable_sort(fields, {}, [&](const Field& field) {
    return field.IsFeature() ? 0 : 1 + choices[field.position].use;
  });
  return fields;
}

void RejectCell(const TextFile& file, const Field& field, const Cell& cell) {
  if (!field.MayBeMissing() && SpellsMissing(cell.text)) {
    file.Fail(cell.at, "column {}: the {} is {} (fill it in, or remove the row)", Quote(field.name),
              Noun(field.role), cell.text.empty() ? "empty" : "missing: " + Quote(cell.text));
  }
  if (ParseNumber(cell.text)) {
    file.Fail(cell.at, "column {}: the {} {} is not finite (fix the cell, or remove the row)",
              Quote(field.name), Noun(field.role), Quote(cell.text));
  }
  file.Fail(cell.at, "column {}: {} is not a number ({}{})", Quote(field.name), Quote(cell.text),
            IsFormattedNumber(cell.text) ? "write numbers plainly, as in -1234.5" : "fix the cell",
            field.MayHoldStrings() ? ", or pass " + Option("--categorical", field.name) : "");
}

void CheckWords(const Context& context, const TextFile& file, const Field& field,
                std::span<const Word> words) {
  if (const Word* stray = field.IsText() ? nullptr : FindStray(words)) {
    RejectCell(file, field, {stray->text, stray->first});
  }
  for (const Word& word : words) {
    if (IsUtf8(word.text)) continue;
    file.Fail(word.first, "column {}: {} is not UTF-8 (save the file as UTF-8)", Quote(field.name),
              Quote(word.text));
  }
  if (std::ssize(words) > kMaxWords) {
    file.Fail(file.text().data(), "column {} has {} different strings, and the limit is {}",
              Quote(field.name), words.size(), kMaxWords);
  }
  if (field.role == Role::kFeature) WarnIfUnlikeCategories(context, file, field, words);
}

}  // namespace graft::text
