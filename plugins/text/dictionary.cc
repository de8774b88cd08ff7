#include "dictionary.h"

#include <algorithm>

namespace graft::text {

int64_t Dictionary::Add(std::string_view text, const char* at, int64_t count) {
  auto found = numbers_.find(text);
  if (found == numbers_.end()) {
    words_.push_back({std::string(text), at});
    found = numbers_.emplace(words_.back().text, std::ssize(words_) - 1).first;
  }
  Word& word = words_[found->second];
  word.first = std::min(word.first, at);
  word.count += count;
  return found->second;
}

std::vector<Word> Dictionary::Sorted() const {
  std::vector<Word> sorted(words_.begin(), words_.end());
  std::ranges::sort(sorted, {}, &Word::text);
  return sorted;
}

}  // namespace graft::text
