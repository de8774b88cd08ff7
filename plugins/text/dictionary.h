// The distinct strings of a column.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace graft::text {

struct Word {
  std::string text;
  const char* first = nullptr;  // its earliest place in the file
  int64_t count = 0;
};

// Numbers words in the order in which they come.
class Dictionary {
 public:
  Dictionary() = default;
  Dictionary(const Dictionary&) = delete;
  Dictionary& operator=(const Dictionary&) = delete;

  // Returns the word's number.
  int64_t Add(std::string_view text, const char* at, int64_t count = 1);

  const std::deque<Word>& words() const { return words_; }
  // In the order of their bytes.
  std::vector<Word> Sorted() const;

 private:
  std::deque<Word> words_;
  std::unordered_map<std::string_view, int64_t> numbers_;  // the keys point into `words_`
};

}  // namespace graft::text
