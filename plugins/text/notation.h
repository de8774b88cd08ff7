// How one CSV file writes its numbers, and the cells that have no value.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::text {

class Notation {
 public:
  // `missing` is as the parameter.
  explicit Notation(std::string_view missing, char decimal_mark = '.');

  const std::string& missing() const { return missing_; }
  char decimal_mark() const { return decimal_mark_; }
  // Whether any finite number that std::from_chars reads stands for itself.
  bool plain() const { return decimal_mark_ == '.' && missing_numbers_.empty(); }

  // Among words, few spellings are missing: "None" and "Na" may well be categories.
  bool IsMissingWord(std::string_view text) const;
  bool IsMissingNumber(std::string_view text) const;

  // NaN if the cell is missing, and nothing if it is a word.
  std::optional<float> AsNumber(std::string_view text) const;

 private:
  std::string missing_;
  char decimal_mark_;
  bool usual_ = false;
  std::vector<std::string> missing_words_;
  std::vector<float> missing_numbers_;  // as -999 may be
};

}  // namespace graft::text
