#include "dictionary.h"

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace graft::text {

size_t Dictionary::Hash::operator()(std::string_view text) const {
  return XXH3_64bits(text.data(), text.size());
}

const Word* Dictionary::Find(std::string_view text) const {
  const auto found = words_.find(text);
  return found == words_.end() ? nullptr : &found->second;
}

const Word& Dictionary::Add(Word word) {
  if (const Word* known = Find(word.text)) return *known;
  auto& [text, added] = *words_.emplace(word.text, word).first;
  added.text = text;
  added.code = static_cast<int32_t>(by_code_.size());
  by_code_.push_back(&added);
  text_bytes_ += std::ssize(text);
  return added;
}

std::vector<int32_t> Dictionary::Merge(const Dictionary& later) {
  std::vector<int32_t> codes(later.size());
  for (const Word* word : later.by_code_) codes[word->code] = Add(*word).code;
  return codes;
}

Dictionary::Sorted Dictionary::Sort() const {
  std::vector<const Word*> order = by_code_;
  std::ranges::sort(order, {}, &Word::text);
  Sorted sorted{{}, std::vector<float>(order.size())};
  for (const Word* word : order) {
    sorted.ranks[word->code] = static_cast<float>(sorted.words.size());
    sorted.words.emplace_back(word->text);
  }
  return sorted;
}

}  // namespace graft::text
