#include "notation.h"

#include <algorithm>
#include <limits>

#include "characters.h"
#include "numbers.h"

namespace graft::text {
namespace {

constexpr std::string_view kUsualAmongWords[] = {"NA",   "N/A",  "n/a",  "NaN", "nan", "null",
                                                 "NULL", "#N/A", "<NA>", "?",   "\\N"};
// Among numbers, both lists hold in any letter case.
constexpr std::string_view kUsualAmongNumbers[] = {"None", "nil", "missing", "n.a.", "#NA", "."};

}  // namespace

Notation::Notation(std::string_view missing, char decimal_mark)
    : missing_(missing), decimal_mark_(decimal_mark) {
  while (!missing.empty()) {
    const size_t comma = std::min(missing.find(','), missing.size());
    const std::string_view word = Trim(missing.substr(0, comma));
    missing.remove_prefix(std::min(comma + 1, missing.size()));
    if (word == "usual") {
      usual_ = true;
    } else if (word != "none") {
      missing_words_.emplace_back(word);
      if (const auto number = ParseNumber(word)) missing_numbers_.push_back(*number);
    }
  }
}

bool Notation::IsMissingWord(std::string_view text) const {
  return text.empty() || std::ranges::count(missing_words_, text) > 0 ||
         (usual_ && std::ranges::count(kUsualAmongWords, text) > 0);
}

bool Notation::IsMissingNumber(std::string_view text) const {
  text = Trim(text);
  const auto spells = [&](std::string_view word) { return EqualsIgnoringCase(text, word); };
  return text.empty() || std::ranges::any_of(missing_words_, spells) ||
         (usual_ && (std::ranges::any_of(kUsualAmongWords, spells) ||
                     std::ranges::any_of(kUsualAmongNumbers, spells)));
}

std::optional<float> Notation::AsNumber(std::string_view text) const {
  const std::optional<float> number = ParseNumber(text, decimal_mark_);
  const bool missing =
      number ? std::ranges::count(missing_numbers_, *number) > 0 : IsMissingNumber(text);
  return missing ? std::numeric_limits<float>::quiet_NaN() : number;
}

}  // namespace graft::text
