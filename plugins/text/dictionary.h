// The distinct strings of a column.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace graft::text {

struct Word {
  std::string_view text;
  int64_t first = 0;       // where in the file it first comes
  bool is_number = false;  // though it is read as a word
  int32_t code = 0;
};

// Gives words their codes in the order in which they come.
class Dictionary {
 public:
  Dictionary() { words_.max_load_factor(0.25F); }  // A collision costs more than a look-up.
  Dictionary(Dictionary&&) = default;
  Dictionary& operator=(Dictionary&&) = default;

  // Null if it is not there.
  const Word* Find(std::string_view text) const;
  // Copies the text, and sets the code. A word that is there already stays as it was.
  const Word& Add(Word word);
  // Adds the words of a later part of the file, and returns what its codes have become.
  std::vector<int32_t> Merge(const Dictionary& later);

  int64_t size() const { return std::ssize(by_code_); }
  // About the memory that it takes, and that sorting it will.
  int64_t bytes() const { return size() * kWordBytes + 2 * text_bytes_; }
  const std::vector<const Word*>& by_code() const { return by_code_; }

  struct Sorted {
    std::vector<std::string> words;  // in the order of their bytes
    std::vector<float> ranks;        // by code
  };
  Sorted Sort() const;

 private:
  static constexpr int64_t kWordBytes = 200;

  struct Hash {
    using is_transparent = void;
    size_t operator()(std::string_view text) const;
  };

  std::unordered_map<std::string, Word, Hash, std::equal_to<>> words_;
  std::vector<const Word*> by_code_;
  int64_t text_bytes_ = 0;
};

}  // namespace graft::text
